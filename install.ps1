# Installs byheart with uv, which brings its own Python, then sets up your AI clients.
# Usage: .\install.ps1 [--from SOURCE] [options of `byheart install`]
# SOURCE is a folder, a wheel or a git+https:// address; the default is the checkout that holds this script.
$ErrorActionPreference = 'Stop'

$source = $PSScriptRoot
$options = @($args)
if ($options.Count -ge 2 -and $options[0] -eq '--from') {
    $source = $options[1]
    $options = @($options | Select-Object -Skip 2)
} elseif (-not $source -or -not (Test-Path -LiteralPath (Join-Path $source 'src/byheart'))) {
    throw 'This is not a checkout of byheart. Name one with --from SOURCE.'
}

$env:PATH += [IO.Path]::PathSeparator + (Join-Path $HOME '.local/bin')
if (-not (Get-Command uv -ErrorAction SilentlyContinue)) {
    Write-Host 'Installing uv from astral.sh'
    powershell -NoProfile -ExecutionPolicy Bypass -Command 'irm https://astral.sh/uv/install.ps1 | iex'
}

# A running daemon holds files that Windows will not let uv replace.
if (Get-Command byheart -ErrorAction SilentlyContinue) { byheart stop | Out-Null }
# Left to itself, uv takes the newest Python, for which some dependencies have no wheels.
uv tool install --python '>=3.11,<3.15' --reinstall-package byheart --compile-bytecode $source
if ($LASTEXITCODE) { exit $LASTEXITCODE }

[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)
& (Join-Path (uv tool dir --bin) 'byheart') install --user @options
exit $LASTEXITCODE

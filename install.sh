#!/bin/sh
# Installs byheart with uv, which brings its own Python, then sets up your AI clients.
# Usage: sh install.sh [--from SOURCE] [options of `byheart install`]
# SOURCE is a folder, a wheel or a git+https:// address; the default is the checkout that holds this script.
set -eu

source=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
if [ "${1:-}" = --from ]; then
    source=${2:?--from needs a folder, a wheel or a git+https:// address}
    shift 2
elif ! grep -qs '^name = "byheart"' "$source/pyproject.toml"; then
    echo "install.sh: this is not a checkout of byheart. Name one with --from SOURCE." >&2
    exit 2
fi

PATH="$PATH:${XDG_BIN_HOME:-$HOME/.local/bin}"
if ! command -v uv >/dev/null; then
    echo "Installing uv from astral.sh"
    uv_installer=$(curl -LsSf https://astral.sh/uv/install.sh)
    sh -c "$uv_installer"
fi

# Left to itself, uv takes the newest Python, for which some dependencies have no wheels.
[ "$(uname -sm)" = "Darwin x86_64" ] && too_new=3.14 || too_new=3.15
uv tool install --python ">=3.11,<$too_new" --reinstall-package byheart --compile-bytecode "$source"
byheart="$(uv tool dir --bin)/byheart"
"$byheart" stop >/dev/null # a daemon of the copy that was just replaced
exec "$byheart" install --user "$@"

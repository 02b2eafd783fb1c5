"""How to add an optional part to this very installation."""

import importlib.metadata
import json
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

INSTALLERS = {"uv-receipt.toml": "uv tool install", "pipx_metadata.json": "pipx install --force"}


def install_command(extra: str) -> str:
    """It names the place that this copy came from, since the name alone is on no index."""
    origin = json.loads(importlib.metadata.distribution("byheart").read_text("direct_url.json") or "{}")
    source = origin.get("url", "YOUR_CHECKOUT_OR_GIT_URL")
    if origin.get("dir_info", {}).get("editable"):
        return f'uv sync --extra {extra} --project "{url2pathname(urlsplit(source).path)}"'
    if vcs := origin.get("vcs_info"):
        source = "@".join(filter(None, [f"{vcs['vcs']}+{source}", vcs.get("requested_revision")]))
    installer = next(
        (command for mark, command in INSTALLERS.items() if Path(sys.prefix, mark).exists()),
        f'"{sys.executable}" -m pip install',
    )
    return f'{installer} "byheart[{extra}] @ {source}"'

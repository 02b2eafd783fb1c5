"""Where a prepared model lies on disk, and whether it is whole."""

import json
import os
import zlib
from collections.abc import Collection
from pathlib import Path

from byheart.embedding.catalog import Model

GRAPH = "graph.onnx"
WORDS = "words.npy"
MANIFEST = "manifest.json"

# Raise this when prepared files change shape. Versions of byheart can then share a model folder.
_FORMAT = 1


def folder_of(model: Model, model_dir: Path) -> Path:
    return model_dir / f"{model.key}-v{_FORMAT}"


def seal(folder: Path) -> None:
    """Records each file's size and checksum, and flushes everything to the disk."""
    files = {path.name: {"size": path.stat().st_size, "crc32": _crc32(path)} for path in folder.iterdir()}
    (folder / MANIFEST).write_text(json.dumps(files), encoding="utf-8")
    for path in folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())


def is_whole(folder: Path, read: Collection[str] = ()) -> bool:
    """Whether every file has its recorded size, and those named in `read` their recorded content."""
    try:
        files = json.loads((folder / MANIFEST).read_bytes())
        sized = all((folder / name).stat().st_size == files[name]["size"] for name in {GRAPH, WORDS, *files})
        return sized and all(_crc32(folder / name) == files[name]["crc32"] for name in read)
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _crc32(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 22):  # after each, a busy start keeps us waiting for the GIL
            checksum = zlib.crc32(block, checksum)
    return checksum

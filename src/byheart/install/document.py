"""A file's text under edit. Its byte order mark and line endings are kept, and every edit is checked."""

import copy
from types import ModuleType
from typing import Any

from byheart.install.formats import Keys, json_text, nested, toml_text, yaml_text

MISSING: Any = object()
_BOM = "\ufeff"
_FORMATS = {".toml": toml_text, ".yaml": yaml_text, ".yml": yaml_text}


class Document:
    """Raises ValueError for a file that cannot be read, or changed without harm."""

    def __init__(self, content: bytes | None, suffix: str) -> None:
        try:
            text = (content or b"").decode("utf-8")
        except UnicodeDecodeError as error:
            raise ValueError("it is not saved as UTF-8") from error
        self._bom = _BOM if text.startswith(_BOM) else ""
        self._newline = "\r\n" if 0 < text.count("\r\n") == text.count("\n") else "\n"
        self._format: ModuleType = _FORMATS.get(suffix.lower(), json_text)
        self._loaded: tuple[str, dict[str, Any]] | None = None
        self.text = text.removeprefix(_BOM).replace(self._newline, "\n")

    def content(self) -> bytes:
        bom = "" if self.text.startswith(_BOM) else self._bom
        return (bom + self.text.replace("\n", self._newline)).encode("utf-8")

    def get(self, keys: Keys = ()) -> Any:
        """The value at these keys, or MISSING."""
        if self._loaded is None or self._loaded[0] != self.text:
            self._loaded = self.text, self._load(self.text)
        value: Any = self._loaded[1]
        for key in keys:
            if isinstance(value, list) and isinstance(key, int) and key < len(value):
                value = value[key]
            else:
                value = value.get(key, MISSING) if isinstance(value, dict) else MISSING
        return value

    def put(self, keys: Keys, value: Any) -> None:
        """Sets a value, making the containers above it; an index one past the end appends."""
        if self.get(keys) == value:
            return
        depth = next(n for n in range(len(keys), 0, -1) if self.get(keys[: n - 1]) not in (MISSING, None))
        keys, value = keys[:depth], nested(keys[depth:], value)
        expected, parent = self._copy_down_to(keys)
        if isinstance(keys[-1], int):
            parent[keys[-1] : keys[-1] + 1] = [value]
        else:
            parent[keys[-1]] = value
        self._accept(self._format.put(self.text, keys, value), expected)

    def remove(self, keys: Keys) -> None:
        if self.get(keys) is MISSING:
            return
        expected, parent = self._copy_down_to(keys)
        del parent[keys[-1]]
        self._accept(self._format.remove(self.text, keys), expected)

    def _copy_down_to(self, keys: Keys) -> tuple[dict[str, Any], Any]:
        """A copy of the data in which the parent of `keys` may be changed, and that parent."""
        root = parent = copy.copy(self.get())
        for key in keys[:-1]:
            parent[key] = copy.copy(parent[key])
            parent = parent[key]
        kind, word = (list, "list") if isinstance(keys[-1], int) else (dict, "table of names")
        if not isinstance(parent, kind):
            raise ValueError(f"{'.'.join(map(str, keys[:-1]))} is not a {word}")
        return root, parent

    def _accept(self, text: str, expected: dict[str, Any]) -> None:
        data = self._load(text)
        try:
            is_same = data == expected or _without_empty_tables(data) == _without_empty_tables(expected)
        except RecursionError:  # a YAML alias can hold itself
            raise ValueError("it is nested too deeply") from None
        if not is_same:
            raise ValueError("the edit would change other settings too")
        self.text, self._loaded = text, (text, data)

    def _load(self, text: str) -> dict[str, Any]:
        try:
            data = self._format.load(text)
        except RecursionError:
            raise ValueError("it is nested too deeply") from None
        if not isinstance(data, dict):
            raise ValueError("its top level is not a table of names")
        return data


def _without_empty_tables(data: Any) -> Any:
    """In TOML, a table that has no header of its own goes away with its last member."""
    if not isinstance(data, dict):
        return data
    return {key: kept for key, value in data.items() if (kept := _without_empty_tables(value)) != {}}

"""The settings of the hooks. They come from the data folder, never from a repository."""

import threading
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from byheart.config import config_file
from byheart.core.app import App
from byheart.settings import Options, save_setting
from byheart.stamps import stamp_at

MAX_TOKENS = 2400  # Claude Code and Codex cut what is longer
Mode = Literal["always", "opt-in"]


class Switch(BaseModel):
    """Hooks on or off in a folder and below it, and with `project` in every copy of that project."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    folder: str = ""
    project: str = ""
    on: bool = False


class Trigger(BaseModel):
    """Brings in the notes with any of `tags` when one of its conditions holds."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    tags: list[str] = Field(min_length=1)
    about: str = ""
    path: str = ""
    command: str = ""


class HookSettings(Options):
    briefing_tokens: int = Field(default=800, ge=0, le=MAX_TOKENS, description="The size of the briefing")
    prompt_tokens: int = Field(
        default=600, ge=0, le=MAX_TOKENS, description="The size of the notes for a prompt"
    )
    capture: bool = Field(default=True, description="Save what you state, and hand-off notes")
    capture_summaries: bool = Field(default=False, description="Also save the assistant's account of a fix")
    hooks_mode: Mode = Field(default="always", description="opt-in: only where `hooks on` was run")
    paused_until: float = Field(default=0, description="Set by `byheart pause`")
    switches: list[Switch] = Field(default_factory=list, description="Set by `byheart hooks on` and `off`")
    triggers: list[Trigger] = Field(default_factory=list, description="Set by `byheart trigger add`")


class SettingsFile:
    """Read again whenever the file changes, so that an edit needs no restart."""

    def __init__(self, app: App) -> None:
        self._home = app.settings.home
        self._loaded: tuple[object, HookSettings] | None = None
        self.editing = threading.Lock()

    def read(self) -> HookSettings:
        stamp = stamp_at(config_file(self._home))
        loaded = self._loaded
        if loaded is None or loaded[0] != stamp:
            loaded = self._loaded = (stamp, HookSettings.load(self._home))
        return loaded[1]

    def write(self, name: str, value: Any) -> None:
        self.read()  # a file that does not parse is reported and left alone
        if isinstance(value, list):
            value = [{key: field for key, field in each if field != ""} for each in value]
        save_setting(self._home, name, value)
        self._loaded = None


def hook_settings(app: App) -> HookSettings:
    return app.service(SettingsFile).read()

"""The window itself: WebKit on macOS, WebView2 on Windows, and Qt's engine on Linux."""

import os
import sys
import threading
from pathlib import Path
from typing import Any

import webview

from byheart.api import Byheart
from byheart.doors.desktop.entries import ICON
from byheart.doors.desktop.tether import Tether
from byheart.errors import ByheartError
from byheart.paths import data_folder

CHECK_SECONDS = 1.0
USES_QT = sys.platform == "linux"


def show() -> None:
    """Returns when the window is closed."""
    home = data_folder()
    tether = Tether(Byheart(application="desktop"), home)
    try:
        url = tether.link()
    except ByheartError:
        if sys.stderr.isatty():
            raise
        url = None  # opened from a launcher, where only the window can tell of it
    webview.settings["OPEN_EXTERNAL_LINKS_IN_BROWSER"] = True
    webview.settings["ALLOW_FILE_URLS"] = False
    webview.settings["ALLOW_DOWNLOADS"] = not USES_QT
    window: Any = webview.create_window(
        "byheart", url or "", width=1280, height=820, min_size=(420, 480), text_select=True, zoomable=True
    )
    if USES_QT:
        from byheart.doors.desktop import qt

        qt.name_application()
        window.events.before_show += qt.allow_downloads
    window.events.shown += lambda: threading.Thread(target=_watch, args=[tether, window], daemon=True).start()
    storage = os.path.join(home, "desktop")
    os.makedirs(storage, mode=0o700, exist_ok=True)  # it holds the sign-in
    webview.start(
        gui="qt" if USES_QT else None,
        private_mode=False,  # the console keeps its language and theme in the page's storage
        storage_path=storage,
        icon=str(_icon()),
    )


def _watch(tether: Tether, window: Any) -> None:
    while not window.events.closed.wait(CHECK_SECONDS):
        tether.check(window)


def _icon() -> Path:
    return ICON.with_suffix(".ico") if sys.platform == "win32" else ICON

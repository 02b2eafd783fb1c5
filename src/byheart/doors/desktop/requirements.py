"""What the window needs of this computer, and the cure for each thing that is missing."""

import ctypes
import importlib
import importlib.util
import os
import sys
from pathlib import Path

from byheart.errors import Unavailable
from byheart.extras import install_command

OR_BROWSER = "`byheart web` shows the same in your browser."
LIBRARIES = """\
  Debian, Ubuntu: sudo apt install libegl1 libgl1 libnss3 libasound2 libxkbfile1 libxkbcommon-x11-0 \
libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcomposite1 libxdamage1 libxrandr2 libxtst6
  Fedora: sudo dnf install mesa-libEGL mesa-libGL nss alsa-lib libxkbfile libxkbcommon-x11 xcb-util-cursor \
xcb-util-wm xcb-util-keysyms libXcomposite libXdamage libXrandr libXtst"""
WEBVIEW2 = "https://developer.microsoft.com/microsoft-edge/webview2/"


def check_extra() -> None:
    needed = ["webview", "qtpy", "PySide6"] if sys.platform == "linux" else ["webview"]
    if not all(map(importlib.util.find_spec, needed)):
        cure = f"Run:\n  {install_command('desktop')}\n{OR_BROWSER}"
        raise Unavailable(f"The desktop app is an extra, which is not installed. {cure}")


def check_system() -> None:
    """Qt aborts the process when it lacks a screen or a library, so those are looked for first."""
    if sys.platform == "linux":
        if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            raise Unavailable(
                "There is no screen: neither DISPLAY nor WAYLAND_DISPLAY is set. "
                "Use `byheart memories` here, or `byheart web --no-open` for a link."
            )
        try:
            _load_qt()
        except (ImportError, OSError) as error:
            raise Unavailable(
                f"The window needs a system library ({error}). Install it:\n{LIBRARIES}\n{OR_BROWSER}"
            ) from None
    elif sys.platform == "win32":
        # Without WebView2, pywebview falls back to Internet Explorer, which shows an empty page.
        if importlib.import_module("webview.platforms.winforms").renderer != "edgechromium":
            raise Unavailable(f"The window needs the WebView2 runtime, from {WEBVIEW2}. {OR_BROWSER}")


def _load_qt() -> None:
    os.environ["QT_API"] = "pyside6"
    # Qt loads the system's libexpat, which can be too old for a Python that has its own, as conda's has.
    importlib.import_module("pyexpat")
    engine = importlib.import_module("PySide6.QtWebEngineWidgets")
    if not os.environ.get("WAYLAND_DISPLAY"):
        ctypes.CDLL(str(Path(str(engine.__file__)).parent / "Qt" / "plugins" / "platforms" / "libqxcb.so"))

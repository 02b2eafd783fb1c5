"""What pywebview leaves undone under Qt 6."""

import importlib
from functools import partial
from pathlib import Path
from typing import Any

widgets: Any = importlib.import_module("PySide6.QtWidgets")  # by name: it is installed on Linux only


def name_application() -> None:
    """So that the dock matches the window with its launcher entry."""
    widgets.QApplication.setApplicationName("byheart")
    widgets.QApplication.setDesktopFileName("byheart")


def allow_downloads(window: Any) -> None:
    """pywebview's own handler calls a method that Qt 6 no longer has."""
    window.native.profile.downloadRequested.connect(partial(_save_as, window.native))


def _save_as(parent: Any, download: Any) -> None:
    # Else the dialog opens in the working directory, often a repository, where an export could be committed.
    folder = Path(download.downloadDirectory())
    suggested = (folder if folder.is_dir() else Path.home()) / download.downloadFileName()
    chosen, _ = widgets.QFileDialog.getSaveFileName(parent, "Save", str(suggested))
    if chosen:
        download.setDownloadDirectory(str(Path(chosen).parent))
        download.setDownloadFileName(Path(chosen).name)
        download.accept()

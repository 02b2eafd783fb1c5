"""Progress bars, on standard error if that is a terminal."""

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn, TimeRemainingColumn


class Bars:
    """One bar for each label."""

    def __init__(self) -> None:
        label = TextColumn("{task.description}", markup=False)
        columns = label, BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
        console = Console(stderr=True)
        self._progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
        self._tasks: dict[str, TaskID] = {}

    def update(self, label: str, done: int, total: int) -> None:
        if label not in self._tasks:
            self._progress.start()
            self._finish()
            self._tasks[label] = self._progress.add_task(label)
        self._progress.update(self._tasks[label], completed=done, total=total or None)

    def close(self) -> None:
        if self._progress.live.is_started:
            self._progress.stop()

    def _finish(self) -> None:
        for task in self._tasks.values():
            self._progress.update(task, completed=1, total=1)

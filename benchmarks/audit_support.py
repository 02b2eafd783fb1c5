"""What the audit's benchmarks share: a scratch store in this process, commits, and precision and recall."""

import os
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.ours import Ours
from byheart.core.app import App
from byheart.core.call import Call, Caller
from byheart.core.dispatch import dispatch
from byheart.core.operation import all_operations
from byheart.search.embedder import Embedder
from byheart.settings import Settings


class Memory:
    def __init__(self, app: App, project: Path) -> None:
        self.app, self._caller = app, Caller(folder=str(project))

    def __call__(self, operation: str, **arguments: Any) -> dict[str, Any]:
        return dispatch(self.app, all_operations()[operation], arguments, self._caller)

    def new_call(self) -> Call:
        return Call(self.app, self._caller)

    def await_vectors(self) -> None:
        embedder = self.app.service(Embedder)
        while not embedder.is_ready or embedder.pending():
            if embedder.problem:
                raise SystemExit(embedder.problem)
            time.sleep(0.2)


@contextmanager
def scratch_memory(work: Path) -> Iterator[tuple[Memory, Path]]:
    """An empty store and an empty repository, with a home folder of their own."""
    with tempfile.TemporaryDirectory() as name:
        home, data, project = (Path(name, each).resolve() for each in ("home", "data", "project"))
        for folder in (home, data, project):
            folder.mkdir()
        with patch.dict(os.environ, HOME=str(home), USERPROFILE=str(home)):
            git(project, "init")
            all_operations()
            app = App(Settings(home=data, model_dir=Ours.models_in(work)))
            try:
                yield Memory(app, project), project
            finally:
                app.close()


def git(project: Path, *arguments: str) -> None:
    settings = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid", "-c", "gc.auto=0"]
    subprocess.run(["git", *settings, *arguments], cwd=project, check=True, capture_output=True)


def commit_all(project: Path, message: str) -> None:
    git(project, "add", "--all")
    git(project, "commit", "--allow-empty", "-m", message)


def ratios(outcomes: Iterable[tuple[bool, bool]]) -> str:
    """Of pairs of what is true and what was found."""
    counts = Counter(outcomes)
    right, wrong, missed = counts[True, True], counts[False, True], counts[True, False]
    precision, recall = right / max(right + wrong, 1), right / max(right + missed, 1)
    return f"{counts.total()} cases, {right + missed} true, precision {precision:.3f}, recall {recall:.3f}"

"""`install` is killed at each of its writes in turn."""

import itertools
import os

from tests.install.scratch import Scratch, save

THEIRS = '{\n  // mine\n  "mcpServers": {"other": {"command": "other"}},\n}\n'


class Killed(BaseException):
    pass


def killed_at(step, monkeypatch, work):
    """Whether it came to that. From then on nothing is tidied up, as after a real kill."""
    steps = itertools.count()

    def mortal(real):
        def act(*arguments, **options):
            if next(steps) >= step:
                raise Killed
            return real(*arguments, **options)

        return act

    with monkeypatch.context() as patch:
        for name in ("replace", "unlink"):
            patch.setattr(os, name, mortal(getattr(os, name)))
        try:
            work()
        except Killed:
            return True
    return False


def test_each_file_is_old_or_new_and_the_next_command_finishes_or_undoes_it(tmp_path, monkeypatch):
    scratch = Scratch(tmp_path)
    save(scratch.project / ".cursor" / "mcp.json", THEIRS)
    before = scratch.state()
    scratch.install("cursor")
    installed = scratch.state()
    scratch.uninstall()
    for step, again in ((step, again) for step in itertools.count() for again in (True, False)):
        if not killed_at(step, monkeypatch, lambda: scratch.install("cursor")):
            break
        cut_short = scratch.state()
        assert all(cut_short.get(path) in (before.get(path), installed[path]) for path in installed), step
        if again:
            assert not scratch.install("cursor").refused
            assert scratch.state() == installed, step
        assert not scratch.uninstall().refused
        assert scratch.state() == before, step
    assert step > 10

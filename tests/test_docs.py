"""The manual says what the product does.

Each `sh` and `python` block of a page runs, in order, unless it is marked `no-run`. A `text` block that
follows one directly is a part of its output.
"""

import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from byheart.doors.cli.local import all_commands
from byheart.doors.cli.main import run_command
from tests.machine import Machine, git

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
EXAMPLE = re.compile(r"^```(sh|python)\n([\s\S]*?)^```\n(?:\n```text\n([\s\S]*?)^```)?", re.MULTILINE)
VARIES = re.compile(r"[0-9a-f]{16}|\d{4}-\d\d-\d\d|score \d\.\d+")
SAMPLE_PROJECT = {
    "README.md": "# Shop\n",
    "CLAUDE.md": "- Use pnpm, not npm.\n- Refunds fail when the card has expired.\n",
    "pay.py": "def charge_card():\n    audit()\ndef audit(): ...\n",
    "cart.py": "from pay import charge_card\ndef checkout(): charge_card()\n",
    "web.py": "from cart import checkout\ndef handle(): checkout()\n",
    "docs/index.md": "# Shop\n",
    "ui-ux-pro-max/styles.csv": 'Style,Keywords\nGlassmorphism,"frosted glass, blur"\n',
    "run": '#!/bin/sh\nexec "$@"\n',
}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def test_the_reference_is_current():
    """In a process of its own, where no test has declared an operation or a setting."""
    program = "import generate_reference as g; assert g.reference_text() == g.REFERENCE.read_text('utf-8')"
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT / "docs", capture_output=True)
    assert done.returncode == 0, "run python docs/generate_reference.py"


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


@each_page
def test_links_lead_somewhere(page):
    for file, heading in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub("`.*?`", "", prose_of(page))
    ):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", prose_of(target), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in titles]


def test_the_index_lists_every_page():
    index = (ROOT / "docs" / "README.md").read_text(encoding="utf-8")
    assert [each.name for each in ROOT.glob("docs/*.md") if f"({each.name})" not in index] == ["README.md"]


@each_page
def test_every_command_and_flag_that_is_named_exists(page, capsys):
    text, commands = page.read_text(encoding="utf-8"), all_commands()
    assert not re.search(r"^(    |\$ )byheart |^```(bash|console|shell)", text, re.MULTILINE), "use ```sh"
    lines = re.findall(r"`byheart ([a-z][^`]*)`", prose_of(page))
    for block in re.findall(r"```sh.*?```", text, re.DOTALL):
        lines += re.findall(r"(?<![\w/-])byheart ([a-z][^#&|\n]*)", block)
    for line in lines:
        words = re.findall(r"[\w-]+", line)
        name = words[:2] if " ".join(words[:2]) in commands else words[:1]
        with suppress(SystemExit):
            run_command([*name, "--help"])
        explained = re.findall(r"--[\w-]+", capsys.readouterr().out)
        assert {word for word in words if word.startswith("--")} <= {*explained, "--", "--help"}, line


@pytest.fixture(scope="module")
def reader(tmp_path_factory, model_dir):
    """Someone who has Claude Code, and byheart on the PATH."""
    machine = Machine(tmp_path_factory.mktemp("manual"), model_dir)
    path = os.pathsep.join([os.path.dirname(sys.executable), os.defpath])
    machine.env |= {"PATH": path, "BROWSER": "true", "NO_COLOR": "1", "COLUMNS": "200"}
    write_files(machine.home, {".claude/CLAUDE.md": "- Answer in British English.\n", "Dropbox/.keep": ""})
    yield machine
    machine.stop()


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def run_in_a_terminal(command, **options):
    """Every question is answered with Enter."""
    ours, theirs = os.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    with subprocess.Popen(command, start_new_session=True, **streams, **options) as process:
        os.close(theirs)
        printed = b""
        with open(ours, "rb", buffering=0) as screen, suppress(OSError):  # Linux's way to say "the end"
            while chunk := screen.read(4096):
                printed += chunk
                if printed.endswith((b"] ", b": ")):
                    os.write(ours, b"\n")
    assert process.returncode == 0, f"{command[-1]}\n{printed.decode()}"
    return printed.decode()


@pytest.mark.skipif(sys.platform == "win32", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if EXAMPLE.search(page.read_text(encoding="utf-8"))],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_the_examples_run(page, reader):
    project = reader.repository(page.stem)
    write_files(project, SAMPLE_PROJECT)
    (project / "run").chmod(0o755)
    git(project, "add", ".")
    git(project, "commit", "-m", "Keep prices in cents, since floats round wrongly")
    reader.run("forget", "--everything", "--scope", "user")
    for language, code, output in EXAMPLE.findall(page.read_text(encoding="utf-8")):
        program = ["sh", "-ec"] if language == "sh" else [sys.executable, "-c"]
        printed = VARIES.sub("", run_in_a_terminal([*program, code], cwd=project, env=reader.env))
        assert [line for line in VARIES.sub("", output).splitlines() if line.strip() not in printed] == [], (
            printed
        )

"""The table of limits says what the code enforces."""

import re
from pathlib import Path

from byheart.core import arguments
from byheart.doors.cli.commands import hook
from byheart.doors.http.files import MAX_UPLOAD_BYTES
from byheart.exchange import aivectormemory, archive, pack_files
from byheart.exchange.formats import source
from byheart.graph import editing, operations
from byheart.graph.code import files
from byheart.hooks import transcripts
from byheart.memories import dates, fields, recalling
from byheart.text import prose
from byheart.wire.channel import MAX_LINE_BYTES
from byheart.work import board, checklist, status, task_files
from byheart.work import fields as work
from byheart.work.readme import tree

UNITS = {"MB": 2**20, "years": 365 * dates.DAY}
CONSTANTS = {
    "A note": fields.MAX_CONTENT,
    "Its abstract": fields.MAX_ABSTRACT,
    "A tag, type, subject or other name": fields.MAX_LABEL,
    "Tags given for a note": fields.MAX_TAGS,
    "A query": recalling.MAX_QUERY,
    "`top_k`": recalling.MAX_TOP_K,
    "`ttl`": dates.LONGEST,
    "A batch of notes, ids or tasks, and any other list": fields.MAX_BATCH,
    "One argument, with all that is nested in it": arguments.MAX_VALUES,
    "Nesting in an argument": arguments.MAX_NESTING,
    "A request": MAX_LINE_BYTES,
    "The title of an issue or task": work.MAX_TITLE,
    "A text of an issue or the status": work.MAX_TEXT,
    "A list in the status": status.MAX_LINES,
    "Nesting of tasks": board.MAX_DEPTH,
    "A page of issues or tasks": work.MAX_PAGE,
    "The depth of a trace": operations.MAX_DEPTH,
    "A batch of nodes, or of edges": editing.MAX_BATCH,
    "Markdown or a Hermes file to import": source.MAX_WHOLE,
    "Lines in such a file": source.MAX_WHOLE_LINES,
    "AIVectorMemory's JSON export": aivectormemory.MAX_EXPORT,
    "A line of any other file to import": source.MAX_LINE,
    "A text in a JSONL export": archive.MAX_TEXT,
    "A folder to import": source.MAX_FILES,
    "A knowledge pack": pack_files.MAX_ROWS,
    "An upload to the console": MAX_UPLOAD_BYTES,
    "A tasks.md": task_files.MAX_BYTES,
    "Lines in a tasks.md": checklist.MAX_LINES,
    "A hook's event": hook.MAX_INPUT_BYTES,
    "The start of a prompt, for capture": prose.MAX_CHARACTERS,
    "The end of a transcript": transcripts.TAIL_BYTES,
    "A source file, for the graph": files.MAX_FILE_BYTES,
    "Source files in the graph": files.MAX_FILES,
    "A manifest or README, for `readme`": tree.MAX_BYTES,
    "The files nearest the root, for `readme`": tree.MAX_ENTRIES,
}


def test_the_table_equals_the_constants():
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| ([^|]+) \| ([\d,]+) \| (\w+) \|$", page, re.MULTILINE)
    stated = {what: int(number.replace(",", "")) * UNITS.get(unit, 1) for what, number, unit in rows}
    assert stated == CONSTANTS

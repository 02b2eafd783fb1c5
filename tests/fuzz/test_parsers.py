"""The small parsers: each reads its input rightly, or refuses it with the error that its callers expect."""

import json
import socket
import time
from contextlib import closing, suppress
from datetime import UTC

from hypothesis import given
from hypothesis import strategies as st

from byheart.errors import InvalidInput
from byheart.exchange.formats.values import instant
from byheart.hooks.transcripts import read_from, read_messages
from byheart.install.document import Document
from byheart.install.formats import json_text
from byheart.memories.dates import LONGEST, expiry, period, utc_text
from byheart.wire.channel import Channel, encode
from byheart.work.checklist import read_boxes
from tests.fuzz.damage import damaged_text, damaged_value, values
from tests.fuzz.effort import examples
from tests.install.test_editors import edits_for

SETTINGS = {
    ".json": '{\n  // mine\n  "servers": {"a": ["x", 1.5,], /* b */ b: \'c\'},\n  "hooks": [null]\n}\n',
    ".toml": '# mine\na = """\n[b]\n"""\n[servers.a]\nargs = ["x", 1] # c\n\n[[hooks]]\nb = {c = 1}\n',
    ".yaml": "# mine\nbase: &a\n  b: |\n    c\nservers:\n  a: {args: [x, 1]} # d\n  e: *a\nhooks:\n- f: g\n",
}
TASKS = (
    "# Plan\n\n- [ ] 1. Form\n  - [x] 1.1 表单\n  - [-]* 1.2 Test\n```\n- [ ] quoted\n```\n2. [ ] T003 Pay\n"
)
DATES = ("2027-01-31", "2027-01-31T09:00+08:00", "31/01/2027 9:00 PM", "31 Jan 2027", "1.5d", "6mo", "today")
RECORDS = [
    {"type": "user", "message": {"content": "Use tabs"}},
    {"type": "assistant", "message": {"content": [{"type": "text", "text": "好的"}]}},
    {"payload": {"type": "user_message", "message": "<user_query>Why?</user_query>"}},
    {"attachment": {"type": "queued_command", "prompt": "Go on", "origin": {"kind": "human"}}},
]


def damaged_one_of(texts):
    return st.sampled_from(texts).flatmap(damaged_text)


@examples(300)
@given(st.sampled_from(list(SETTINGS)), st.data())
def test_a_damaged_settings_file_is_edited_and_restored_or_refused(suffix, data):
    content = data.draw(damaged_text(SETTINGS[suffix])).encode()
    original, document, edits = Document(content, suffix), Document(content, suffix), edits_for(suffix, "run")
    try:
        for edit in edits:
            edit.apply(document)
        edited = Document(document.content(), suffix)
        for edit in reversed(edits):
            edit.undo(document, original)
    except ValueError:
        return
    assert edited.get(("servers", "byheart", "command")) == "run"
    assert b"byheart" not in document.content()


@examples(200)
@given(damaged_text(r'{"a": [1, -2.5e3, true, null, "\u00e9\ud83d\ude00\n\/"], "b": {"": "\\"}}'))
def test_json_with_a_comment_reads_as_plain_json_does(text):
    try:
        expected = json.loads(text)
    except ValueError:
        with suppress(ValueError):
            json_text.load(text)
        return
    assert json_text.load(text.replace("{", "{/**/", text.startswith("{"))) == expected


@examples(200)
@given(damaged_text(TASKS))
def test_each_box_of_a_damaged_task_file_lies_where_it_is_said_to(text):
    data = text.encode()
    for place, box in enumerate(read_boxes(data)):
        assert data[box.offset - 1 : box.offset] == b"[" and b"]" in data[box.offset + 1 : box.offset + 3]
        assert box.title and (box.parent is None or box.parent < place)


@examples(25)
@given(before=damaged_text(TASKS), after=damaged_text(TASKS))
def test_ticking_tasks_changes_only_their_marks(fresh, before, after):
    with fresh() as memory:
        file = memory.folder / "specs" / "pay" / "tasks.md"
        file.parent.mkdir(parents=True)
        for text in (before, after):
            file.write_bytes(text.encode())
            tasks = memory.task(feature_id="pay")["tasks"]
        boxes = read_boxes(file.read_bytes())
        for task in tasks:
            memory.task("update", task_id=task["task_id"], status="completed")
        marks = str.maketrans("", "", " \xa0xX-/~")
        assert file.read_bytes().decode().translate(marks) == after.translate(marks)
        assert [each.status for each in read_boxes(file.read_bytes())] == ["completed"] * len(boxes)


@examples(300)
@given(damaged_one_of(DATES))
def test_a_damaged_date_is_a_time_that_can_be_shown_or_is_refused(text):
    with suppress(InvalidInput):
        assert (ends := expiry(text)) is None or 0 < ends - time.time() + 60 <= LONGEST + 60
    with suppress(InvalidInput):
        start, stop = period(text, None, UTC)[0], period(None, text, UTC)[1]
        assert start is None or start <= stop + 60
    try:
        moment = instant(text, UTC)
    except ValueError as error:
        assert "2027-01-31" in str(error) or "--day-first" in str(error)
    else:
        assert moment is None or instant(utc_text(moment)) == moment // 1


@examples(100)
@given(records=damaged_value(RECORDS), data=st.data())
def test_a_transcript_reads_the_same_while_it_is_being_written(tmp_path, records, data):
    content, file = "".join(json.dumps(each) + "\n" for each in records).encode(), tmp_path / "chat.jsonl"
    messages, position = [], 0
    for stop in [*sorted(data.draw(st.lists(st.integers(0, len(content)), max_size=3))), len(content)]:
        file.write_bytes(content[:stop])
        more, position = read_from(str(file), position)
        messages += more
    assert messages == read_messages(str(file))
    assert all(each["content"].encode().strip() for each in messages)


@examples(50)
@given(st.lists(values, min_size=1, max_size=4), st.data())
def test_frames_arrive_whole_however_the_bytes_are_cut(frames, data):
    lines, received = list(map(encode, frames)), []
    stream, (near, far) = b"".join(lines), socket.socketpair()
    cuts = sorted(data.draw(st.lists(st.integers(0, len(stream)), max_size=5)))
    with closing(near), closing(Channel(far)) as channel:
        far.settimeout(0)
        for start, stop in zip([0, *cuts], [*cuts, len(stream)], strict=True):
            near.sendall(stream[start:stop])
            with suppress(BlockingIOError):
                while True:
                    received.append(channel.receive_line())
    assert received == lines

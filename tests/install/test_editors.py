"""Whatever a settings file looks like, an edit changes one value and nothing else."""

import io
import json
import re
import tomllib

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from byheart.install.document import MISSING, Document
from byheart.install.edits import Block, Entry, Item

WINDOWS_PATH = "C:\\Users\\Sam Example\\new\\byheart.exe"
TRICKY = ["// no", "/* no */", "# no", "a,]}", 'say "hi"', "it's", "东京 ✓ 😀", "- x: y", "[a]", WINDOWS_PATH]
REMARK = re.compile(r"remark \d+")

names = st.sampled_from(["alpha", "beta", "servers", "hooks", "a.b", "two words", "名"])
scalars = st.sampled_from([*TRICKY, "", True, 3, -1.5])
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
    max_leaves=6,
)
tables = st.dictionaries(names, values, max_size=3)
data = st.fixed_dictionaries(
    {}, optional={"alpha": values, "servers": tables, "hooks": st.lists(tables, max_size=2), "beta": tables}
)


def with_remarks(draw, text, mark):
    """Comments on lines of their own and at the ends of lines."""
    lines = []
    for number, line in enumerate(text.splitlines()):
        place = draw(st.sampled_from(["", "", "above", "after"]))
        lines += [f"{mark} remark {number}"] if place == "above" else []
        lines.append(f"{line}  {mark} remark {number}" if place == "after" else line)
    return "\n".join(lines)


@st.composite
def json_texts(draw):
    text = json.dumps(
        draw(data), indent=draw(st.sampled_from([None, 2, 4, "\t"])), ensure_ascii=draw(st.booleans())
    )
    if draw(st.booleans()):
        text = re.sub(r"(?<![\[{,])\n(?=\s*[\]}])", ",\n", text)
    if draw(st.booleans()):
        text = re.sub(r'"(alpha|beta|servers)":', r"/* remark 99 */ \1:", text)
    return with_remarks(draw, text, "//")


@st.composite
def yaml_texts(draw):
    yaml, stream = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style = draw(st.sampled_from([False, False, None]))
    yaml.width = 10_000
    yaml.indent(**draw(st.sampled_from([{}, {"mapping": 4, "sequence": 4, "offset": 2}])))
    yaml.dump(draw(data), stream)
    return with_remarks(draw, stream.getvalue(), "#")


@st.composite
def toml_texts(draw):
    content = draw(data)
    content.pop("hooks", None)
    return with_remarks(draw, tomlkit.dumps(content), "#")


@st.composite
def files(draw):
    suffix, texts = draw(
        st.sampled_from([(".json", json_texts()), (".yaml", yaml_texts()), (".toml", toml_texts())])
    )
    text = draw(texts) + draw(st.sampled_from(["\n", "", "\n\n"]))
    text = draw(st.sampled_from(["", "\ufeff"])) + text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))
    return suffix, text.encode()


def edits_for(suffix, command):
    entry = Entry(("servers", "byheart"), {"command": command, "args": ["mcp"], "env": {"A": command}})
    item = Item(("hooks",), {"hooks": [{"command": f"{command} byheart hook"}]}, "byheart hook")
    return [entry] if suffix == ".toml" else [entry, item]


def is_subsequence(short, long):
    rest = iter(long)
    return all(item in rest for item in short)


@settings(max_examples=150)
@given(files(), st.sampled_from(TRICKY))
def test_an_edit_adds_only_itself_and_can_be_repeated_and_undone(file, command):
    suffix, content = file
    original, document = Document(content, suffix), Document(content, suffix)
    edits = edits_for(suffix, command)
    for edit in edits:
        edit.apply(document)
    edited = document.content()

    reread = Document(edited, suffix)
    assert reread.get(("servers", "byheart")) == edits[0].value
    assert is_subsequence(re.sub(rb"\{\}|\[\]|\s", b"", content), edited)
    assert edited.startswith(b"\xef\xbb\xbf") == content.startswith(b"\xef\xbb\xbf")
    assert edited.count(b"\r\n") == (edited.count(b"\n") if b"\r\n" in content else 0)

    for edit in edits:
        edit.apply(reread)
    assert reread.content() == edited

    for edit in reversed(edits):
        edit.undo(reread, original)
    assert reread.get() == original.get()
    assert REMARK.findall(reread.text) == REMARK.findall(original.text)


@settings(max_examples=50)
@given(files(), st.sampled_from(TRICKY))
def test_a_moved_program_is_updated_in_place(file, command):
    suffix, content = file
    moved, fresh = Document(content, suffix), Document(content, suffix)
    for edit in edits_for(suffix, "/old/place") + edits_for(suffix, command):
        edit.apply(moved)
    for edit in edits_for(suffix, command):
        edit.apply(fresh)
    assert moved.get() == fresh.get()


@given(data, st.sampled_from([None, 2, "\t"]))
def test_plain_json_stays_plain_and_is_restored_to_the_byte(content, indent):
    text = json.dumps(content, indent=indent)
    document = Document(text.encode(), ".json")
    edits = edits_for(".json", WINDOWS_PATH)
    for edit in edits:
        edit.apply(document)
    assert json.loads(document.text)["servers"]["byheart"]["command"] == WINDOWS_PATH
    for edit in reversed(edits):
        edit.undo(document, Document(text.encode(), ".json"))
    assert document.text == text


@pytest.mark.parametrize("suffix", [".json", ".toml", ".yaml"])
@pytest.mark.parametrize("content", [None, b"", b"\n", b"\xef\xbb\xbf", b"  \r\n"])
def test_an_empty_file_takes_an_entry(suffix, content):
    document = Document(content, suffix)
    document.put(("servers", "byheart"), {"command": WINDOWS_PATH})
    read = {".json": json.loads, ".toml": tomllib.loads, ".yaml": YAML(typ="safe").load}[suffix]
    assert read(document.text) == {"servers": {"byheart": {"command": WINDOWS_PATH}}}


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".json", "// only a comment"),
        (".json", '// old Mac line ends\r{"a": 1 // one\r}'),
        (".json", "{servers: {a: {n: 0x1F, m: +.5, s: 'it\\'s \\x41\\\n',},}, z: Infinity} // end"),
        (".json", '{"servers": null}'),
        (".json", '{"servers": { // none yet\n}}'),
        (".yaml", "# only a comment"),
        (".yaml", "---\n"),
        (".yaml", "servers:\nmodel: x\n"),
        (".yaml", "servers:   # none yet\n  # a: 1\nmodel: x\n"),
        (".yaml", "servers: ~\n"),
        (".yaml", "servers: {}  # none yet\n"),
        (".yaml", "---\nservers:\n  a:\n    note: |\n      text\n\n      # more\n\n# next\nb: 1\n...\n"),
        (".yaml", "base: &b\n  x: 1\nservers:\n  a:\n    <<: *b\n  c: *b\n"),
        (".yaml", "servers:\n  a:\n    args:\n    -\n    - b:\n"),
        (".toml", "servers = { a = { command = 'x' } }\n"),
        (".toml", "servers.a.command = 'x'\nmodel = 'y'\n"),
        (".toml", "[[s.c]]\na = 1\n[servers.a]\nx = '''\n[servers.no]\n'''\n[[s.c]]\na = 2\n[servers.b]\n"),
    ],
)
def test_unusual_files(suffix, text):
    original, document = Document(text.encode(), suffix), Document(text.encode(), suffix)
    entry = Entry(("servers", "byheart"), {"command": "x", "env": {"A": "b"}})
    entry.apply(document)
    assert document.get(entry.keys) == entry.value
    assert all(remark in document.text for remark in re.findall(r"(?:#|//)[^\r\n]*", text))
    entry.undo(document, original)
    assert document.get(entry.keys) is MISSING
    assert {k: v for k, v in document.get().items() if v} == {k: v for k, v in original.get().items() if v}


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        (".json", b'{\n"a": 1\n"b": 2}', "comma or } on line 3"),
        (".json", b'{"a": [1, 2', "line 1"),
        (".json", b'{"a": 1} {', "end of the file"),
        (".json", b'{"a": 1 /* open', "line 1"),
        (".json", b"[]", "top level"),
        (".json", b'{"servers": []}', "servers is not a table"),
        (".json", b'{"a":' * 5000, "nested too deeply"),
        (".json", "{}".encode("utf-16"), "UTF-8"),
        (".toml", b"a = \n", "line 1"),
        (".yaml", b"a: [1\nb: 2\n", "line 2"),
        (".yaml", b"a: 1\n---\nb: 2\n", "another document"),
        (".yaml", b"servers: &s\n  a: 1\nother: *s\n", "other settings"),
        (".yaml", b"other: &s\n  a: 1\nservers: *s\n", "alias|other settings"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_file_that_cannot_be_edited_names_the_cause(suffix, content, cause):
    with pytest.raises(ValueError, match=cause):
        Document(content, suffix).put(("servers", "byheart"), {"command": "x"})


def test_removing_a_toml_table_keeps_the_comments_of_the_next():
    text = "[servers.byheart]\nc = 1\n\n[servers.byheart.env]\nA = 'b'\n\n# about other\n[servers.other]\n"
    document = Document(text.encode(), ".toml")
    document.remove(("servers", "byheart"))
    assert document.text == "\n# about other\n[servers.other]\n"


@given(
    st.lists(st.sampled_from(["# Rules", "", "- 用 tabs", "```", "  "]), max_size=5),
    st.sampled_from(["\n", "\r\n"]),
)
def test_a_block_is_updated_in_place_and_removed_without_a_trace(lines, newline):
    content = "".join(line + newline for line in lines).encode()
    document = Document(content, ".md")
    Block("old").apply(document)
    document.text += "Added later.\n"
    Block("new").apply(document)
    assert "old" not in document.text
    assert document.text.index("new") < document.text.index("Added later.")
    Block("new").undo(document, Document(content, ".md"))
    assert document.content() == content + b"Added later." + (newline if lines else "\n").encode()


def test_a_block_with_a_marker_missing_is_refused():
    with pytest.raises(ValueError, match="byheart:end"):
        Block("new").apply(Document(b"<!-- byheart:start -->\nold\n\nMy own rules\n", ".md"))


def test_a_toml_table_with_many_comments_and_mixed_line_ends_is_removed():
    document = Document(b"a = 1\n[servers.byheart]\n" + b"# why\r\n" * 100 + b"b = 2\n# next\n[c]\n", ".toml")
    document.remove(("servers", "byheart"))
    assert document.text == "a = 1\n# next\n[c]\n"


def test_yaml_that_holds_itself_is_refused():
    with pytest.raises(ValueError, match="nested too deeply"):
        Document(b"base: &a\n  again: *a\n", ".yaml").put(("servers",), {})


def test_yaml_with_a_table_in_a_key_is_refused():
    with pytest.raises(ValueError, match="unhashable"):
        Document(b"? - a: b\n", ".yaml").get()


def test_yaml_that_ends_in_a_dash_takes_an_entry():
    document = Document(b"hooks:\n-", ".yaml")
    document.put(("servers",), {"a": 1})
    assert document.text == "hooks:\n-\nservers:\n  a: 1\n"

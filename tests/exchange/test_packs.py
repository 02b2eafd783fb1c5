"""Knowledge packs."""

import pytest

from byheart.errors import InvalidInput, NotFound
from tests.machine import contents

STYLES = """No,Style,Keywords,Best For
1,Glassmorphism,"frosted glass, translucent panels, background blur","Overlays, sign-in cards"
2,Brutalism,"raw, stark, thick borders",Portfolios
3,Dark Mode,"black, night, low light"
"""
GUIDE = (
    "---\nname: guide\n---\n# Forms\n\n## Errors\n\nShow the message beside its field.\n\n- Keep the input\n"
)


@pytest.fixture
def folder(write):
    write("design/guide.md", GUIDE)
    write("design/LICENSE.md", "Permission is granted")
    return write("design/styles.csv", STYLES).parent


def test_rows_are_found_by_intent_and_name_their_pack(memory, folder):
    assert memory.pack_add(folder)["rows"] == 4
    for query in ("a frosted-glass login page", "毛玻璃效果的登录页面"):
        best = memory.recall(query)["memories"][0]
        assert best["content"].startswith("# Glassmorphism (Style)\nKeywords: frosted glass")
        assert best["pack"] == "design"
    assert contents(memory.recall("where does the error message go"))[0].startswith("# Forms > Errors")
    assert contents(memory.recall()) == []
    with pytest.raises(InvalidInput, match="read-only"):
        memory.update_memory(best["id"], content="Mine")


def test_hooks_inject_a_row_only_where_it_fits(memory, folder):
    memory.pack_add(folder)
    assert "Glassmorphism" in memory.prompt_context("build a frosted-glass login page")["text"]
    assert "text" not in memory.prompt_context("why does the nightly database migration time out")


def test_rows_do_not_crowd_out_good_notes(memory, folder):
    own = [
        f"Our {part} uses frosted glass with a background blur" for part in ("menu", "login card", "footer")
    ]
    memory.remember_many([{"content": each} for each in own])
    memory.pack_add(folder)
    assert set(contents(memory.recall("frosted glass blur", top_k=3))) == set(own)
    assert memory.recall("frosted glass blur")["memories"][3]["pack"] == "design"


def test_rows_take_the_place_of_poor_hits(memory, folder):
    memory.remember_many([{"content": f"Invoice page {each} is printed twice"} for each in range(8)])
    memory.pack_add(folder)
    hits = contents(memory.recall("a frosted-glass login page"))
    assert len(hits) == 5
    assert "Glassmorphism" in hits[0]


def test_a_pack_is_updated_and_removed_as_a_whole(memory, folder, write, stored):
    memory.remember("My own note")
    memory.pack_add(folder)
    before = stored(memory)
    write("design/styles.csv", "Styles of 2027\r\n\r\n" + STYLES.replace("Brutalism", "Neubrutalism"))

    reply = memory.pack_update("design")

    assert (reply["rows"], reply["added"], reply["removed"]) == (4, 1, 1)
    assert sum(before.get(text) == each for text, each in stored(memory).items()) == 4
    write("design/styles.csv", b"\xff\xfe")
    with pytest.raises(InvalidInput, match="UTF-8"):
        memory.pack_add(folder)
    assert memory.pack_remove("Design")["rows"] == 4
    assert list(stored(memory)) == ["My own note"]
    with pytest.raises(NotFound):
        memory.pack_remove("design")


def test_a_pack_belongs_to_its_project_or_to_the_user(memory, other, folder):
    elsewhere = memory.at(other.folder)
    memory.pack_add(folder)
    assert contents(elsewhere.recall("frosted glass")) == []
    memory.pack_add(folder, scope="user")
    assert "Glassmorphism" in contents(elsewhere.recall("frosted glass"))[0]
    with pytest.raises(InvalidInput, match="user or project"):
        memory.pack_remove("design")
    memory.pack_remove("design", scope="project")
    assert [(each["scope"], each["rows"]) for each in memory.pack_list()["packs"]] == [("user", 4)]


def test_a_row_with_too_many_cells_is_kept_and_reported(memory, write, stored):
    reply = memory.pack_add(write("fonts.csv", "Font;Use\nInter;body\nLora;titles;quotes\n"))
    assert [each["line"] for each in reply["problems"]] == [3]
    assert "# Lora (Font)\nUse: titles\nquotes" in stored(memory)


def test_a_row_cannot_be_forgotten_alone(memory, folder):
    memory.pack_add(folder)
    row = memory.recall("frosted glass")["memories"][0]["id"]
    with pytest.raises(InvalidInput, match=r"read-only.*remove the pack design"):
        memory.forget(row)
    assert memory.recall("frosted glass")["memories"][0]["id"] == row


def test_a_row_that_a_chinese_prompt_names_is_injected(memory, write):
    others = "".join(f"Layout {each},cards and grids with soft shadows,dashboards\n" for each in range(60))
    named = 'Glassmorphism,"transparent, layered, vibrant background, depth",modal overlays\n'
    memory.pack_add(write("design/styles.csv", f"Style,Keywords,Best For\n{named}{others}").parent)
    assert "Glassmorphism" in memory.prompt_context("做一个磨砂玻璃风格的登录页")["text"]
    assert "text" not in memory.prompt_context("数据库迁移为什么超时")


def test_a_row_is_not_injected_for_a_word_in_common(memory, write):
    rows = "Name,Description\nActive states,Show feedback when a button is pressed and remove it afterwards\n"
    rows += "Lazy loading,Load images only when the page needs them\n"
    memory.pack_add(write("r.csv", rows + "Sticky header,Keep the header in view while the page scrolls\n"))
    for prompt in ("When loading fails, show a retry button.", "We never set the header, that's the bug."):
        assert "text" not in memory.prompt_context(prompt)

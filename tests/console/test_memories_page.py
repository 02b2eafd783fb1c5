from playwright.sync_api import expect

from tests.console.driving import press, rows, settle, submit, told, visit
from tests.machine import contents

HOSTILE = (
    "<script>window.ran = 1</script> <img src=x onerror='window.ran = 1'>\n\n"
    "[click](javascript:window.ran=1) ![pixel](https://tracker.example.invalid/p.png) "
    "<a href='javascript:window.ran=1'>raw</a> [docs](https://docs.example.invalid/)"
)


def test_search_finds_by_meaning_and_says_why(page):
    page.keyboard.press("/")
    page.keyboard.type("resend failed webhook")
    expect(rows(page).first).to_contain_text("Replaying failed webhooks")
    settle(page)
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    note = page.get_by_role("complementary")
    expect(note.get_by_role("cell", name="14 days")).to_be_visible()
    expect(note.locator("section", has_text="Why this result")).to_contain_text("Same words")
    press(note, "History")
    expect(note.locator("del")).to_have_text("three")
    expect(note.locator("ins")).to_have_text("five")


def test_filters_order_and_pages(page, api):
    press(page, "Next page")
    expect(page.locator(".pager")).to_contain_text("51–100")
    page.get_by_label("Order").select_option("most_used")
    expect(rows(page).first).to_contain_text("uses")
    page.get_by_label("Tag", exact=True).select_option("billing")
    page.get_by_label("Assistant").select_option("cursor")
    page.get_by_label("Date", exact=True).select_option("30d")
    wanted = api.recall(tags=["billing"], agent="cursor", after="30d", scope="everywhere", top_k=50)
    expect(rows(page)).to_have_count(len(wanted["memories"]))
    page.get_by_label("Date", exact=True).select_option("between")
    submit(page, To="2001-01-01")
    press(page, "Clear search and filters")
    expect(rows(page)).to_have_count(50)


def test_a_note_s_life_by_keyboard(page, api):
    page.keyboard.press("c")
    page.keyboard.type("Staging resets every Sunday.")
    page.keyboard.press("Escape")
    expect(page.get_by_role("alert")).to_contain_text("Save your changes")
    submit(page, Tags="life")
    expect(page.get_by_role("complementary")).to_contain_text("every Sunday")
    page.keyboard.press("e")
    submit(page, Text="Staging resets every Monday.")
    page.keyboard.press("p")
    told(page, "Pinned")
    page.keyboard.press("m")
    submit(page, Project="shop")
    [note] = api.recall(tags=["life"], details=True)["memories"]
    assert (note["content"], note["pinned"], note["project"]) == (
        "Staging resets every Monday.",
        True,
        "shop",
    )
    page.keyboard.press("Delete")
    told(page, "to the trash")
    visit(page, "memories?state=trashed&tags=life")
    rows(page).get_by_role("checkbox").check()
    press(page, "Erase for good")
    submit(page)
    assert api.forget(note["id"], purge=True)["missing"] == [note["id"]]


def test_many_notes_are_changed_at_once_and_taken_back(page, api):
    api.remember_many([{"content": f"Shelf {name} is full.", "tags": ["bulk"]} for name in "ABC"])
    visit(page, "memories?tags=bulk")
    expect(rows(page)).to_have_count(3)
    for key in "jxjxa":
        page.keyboard.press(key)
    expect(rows(page)).to_have_count(1)
    assert contents(api.recall(tags=["bulk"])) == ["Shelf A is full."]
    page.keyboard.press("z")
    expect(rows(page)).to_have_count(3)
    page.get_by_label("Select this page").check()
    press(page, "Change tags")
    submit(page, Add="shelves")
    assert len(contents(api.recall(tags=["shelves"]))) == 3


def test_an_edit_never_silently_replaces_another(page, api):
    key = api.remember("The cache lasts 5 minutes.")["id"]
    visit(page, f"memories?note={key}")
    press(page, "Edit")
    page.get_by_label("Text", exact=True).fill("The cache lasts 6 minutes.")
    api.update_memory(key, content="The cache lasts 7 minutes.")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    assert api.read_memory(key)["content"] == "The cache lasts 7 minutes."
    submit(page)
    assert api.read_memory(key)["content"] == "The cache lasts 6 minutes."


def test_a_long_note_is_edited_whole_and_a_deeply_nested_one_is_shown(page, api):
    text = "> - " * 3000 + "the end"
    api.remember(text, tags=["nested"])
    visit(page, "memories?tags=nested")
    page.keyboard.press("j")
    page.keyboard.press("e")
    expect(page.get_by_label("Text", exact=True)).to_have_value(text)
    press(page, "Preview")
    expect(page.get_by_role("dialog").locator(".markdown")).to_have_text(text)
    api.forget(tags=["nested"])


def test_markup_in_a_note_stays_text_on_every_page(page, api):
    label = "<img src=x onerror='window.ran = 1'>"
    key = api.remember(
        f"{HOSTILE}\n\nUnseen:\U000e0041", tags=[label], subject=label, type=label, agent=label
    )["id"]
    node = api.graph("add_node", name=label, description=HOSTILE, memory_id=key)["node_id"]
    api.track("create", title=label, content=HOSTILE)
    shown = [f"network?note={key}", "activity", "tags", f"graph?start={node}&node={node}", "work?tab=issues"]
    for address in [*shown, f"memories?query=script&note={key}"]:
        visit(page, address, project="shop")
        expect(page.locator("body")).to_contain_text("<img src=x onerror")
        expect(page.locator("body :is(script, img:not(.brand img), [href^=javascript])")).to_have_count(0)
    links = page.get_by_role("complementary").locator(".markdown a")
    expect(links).to_have_text(["docs"])
    expect(page.get_by_role("complementary")).to_contain_text("Unseen:\ufffd")
    assert page.evaluate("window.ran") is None
    api.forget(key)
    api.graph("remove", node_id=node)


def test_code_without_backticks_keeps_its_marks(page, api):
    code = r"__init__.py, a*b*c, *.js,*.ts, src/**/x/**/y, ~/a:~/b and \\host\_share"
    key = api.remember(f"**Mind** {code}")["id"]
    visit(page, f"memories?note={key}")
    expect(page.get_by_role("complementary").locator(".markdown")).to_have_text(f"Mind {code}")
    expect(rows(page).first.locator(".text")).to_have_text(f"Mind {code}")
    api.forget(key)


def test_a_page_past_the_end_gives_way_to_the_last(page):
    visit(page, "memories?offset=5000")
    expect(rows(page).first).to_be_visible()
    expect(page.get_by_role("button", name="Next page")).to_be_disabled()


def test_the_palette_and_chords_go_anywhere(page):
    page.keyboard.press("Control+k")
    page.keyboard.type("overv")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Overview")
    page.keyboard.type("gt")
    expect(page.get_by_role("heading", level=1)).to_have_text("Tags")
    page.go_back()
    expect(page.get_by_role("heading", name="Notes by day")).to_be_visible()

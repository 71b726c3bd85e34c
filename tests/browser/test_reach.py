"""The editors for people with a screen reader, no mouse, no keyboard, or a right-to-left page."""

import pytest
import requests
from playwright.sync_api import expect

from benchmarks.browser import SCRIPT_BYTES
from tests.support.axe import violations
from tests.support.browser import on_screen, press, saved
from tests.support.files import RICH_SENTENCE, span
from tests.support.services import until

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
UZBEK, ARABIC = "Ali kitob o‘qidi", "2024 قرأ علي"


def said(page, words):
    expect(page.locator("#spoken")).to_contain_text(words)


def forget(page):
    page.evaluate("() => document.querySelector('#spoken').replaceChildren()")


def labels(*names):
    return [{"name": name} for name in names]


@pytest.mark.long
def test_every_editor_passes_axe_while_it_is_in_use(desk):
    layers = [
        {"name": "links", "kind": "relations", "labels": labels("born")},
        {"name": "tags", "kind": "tags", "labels": [*labels("noun"), {"name": "verb", "key": ""}]},
        {"name": "score", "kind": "scale", "labels": labels("0", "10"), "options": ["numeric"]},
    ]
    page = desk("ner", ["Bobur Andijonda tug‘ilgan"], layers).open()
    press(page, "p", "l", "PageDown", "=", "Space", "b", "=", "Enter", "Shift+G")
    expect(page.locator("#hint")).to_have_text("“Bobur” has no tag yet.")
    assert not violations(page)
    for key in ("Shift+/", "Shift+S"):
        press(page, key)
        expect(page.get_by_role("dialog")).to_be_visible()
        assert not violations(page)
        press(page, "Escape")
    for template, texts, keys, state in (
        ("coreference", [UZBEK], "n ArrowRight n m", ".prompt"),
        ("bws", ["bir", "ikki", "uch", "to‘rt", "besh", "olti"], "1", "[data-side=best]"),
    ):
        page = desk(template, texts).open()
        press(page, *keys.split())
        expect(page.locator(state)).to_be_visible()
        assert not violations(page)


@pytest.mark.long
def test_a_disputed_tree_passes_axe_with_its_list_and_its_error(desk):
    made = desk("treebank", [])
    for name, text in (("a", RICH_SENTENCE), ("b", RICH_SENTENCE.replace("2\tparataxis", "1\tappos"))):
        made.load(text, annotator=name)
    until(lambda: made.api.get(f"{made.path}status/").json()["disputed"])
    page = made.page
    page.goto(f"{made.home}adjudicate/")
    said(page, "Point 1 of 1")
    said(page, "parataxis → keldi (2) 1 vote")
    press(page, "Tab", "n")
    expect(page.get_by_role("option", selected=True)).to_have_text("nsubj")
    assert not violations(page)
    press(page, "z", "Enter")
    expect(page.get_by_role("alert")).to_have_text("“nz” is not in the list.")
    assert not violations(page)


def test_changes_are_announced(desk):
    made = desk("ner", ["Amir Temur keldi", "Xiva"])
    page = made.page
    with page.expect_response(lambda response: "after" in (response.request.post_data or "")):
        made.open()
    expect(page.get_by_role("application", name="entities")).to_be_focused()
    for key, words in (
        ("Shift+ArrowRight", "Amir Temur"),
        ("p", "Amir Temur: PER; keldi"),
        ("Home", "Amir, PER"),
        ("Backspace", "Removed."),
        ("Control+z", "Undone."),
    ):
        forget(page)
        press(page, key)
        said(page, words)
    page.context.set_offline(True)
    press(page, "Enter")
    said(page, "Xiva")
    said(page, "Not saved")
    forget(page)
    page.context.set_offline(False)
    said(page, "Saved")
    press(page, "Enter")
    expect(page.get_by_role("heading", name="All done")).to_be_focused()


def tab_to(page, control):
    for _step in range(40):
        if control.evaluate("control => control === document.activeElement"):
            return
        press(page, "Tab")
    pytest.fail("Tab does not reach it")


def test_with_single_keys_off_tab_and_enter_do_everything(desk):
    made = desk("ner", ["Toshkentda qoldi"])
    made.api.patch(made.layer_path, json={"options": ["partial_words"]})
    page = made.open()
    press(page, "Shift+/", "Tab", "Space", "Escape")
    made.open()
    press(page, "p", "Shift+S")
    for name in ("Start later", "End earlier", "LOC", "Submit"):
        tab_to(page, page.get_by_role("button", name=name, exact=True))
        press(page, "Enter")
    assert made.answers("entities") == [[span(1, 9, "LOC")]]


def test_tab_leaves_the_table_and_arrows_scroll_the_guidelines(desk):
    made = desk("treebank", ["Keldi."])
    made.api.put(f"{made.path}guidelines/", json={"text": "A rule.\n\n" * 80})
    page = made.open()
    press(page, "Alt+g")
    tab_to(page, page.locator("#guidelines"))
    press(page, "PageDown")
    page.wait_for_function("() => document.querySelector('#guidelines').scrollTop > 0")
    press(page, "Escape")
    expect(page.get_by_role("application")).to_be_focused()


def test_a_tree_by_taps_alone_on_a_phone(desk):
    made = desk("treebank", ["Ali keldi"], **PHONE)
    made.api.put(f"{made.path}guidelines/", json={"text": "Follow UD."})
    page = made.page
    page.goto(f"{made.home}guidelines/")
    page.get_by_role("link", name="Annotate", exact=True).tap()

    def tap(role, name):
        target = page.get_by_role(role, name=name, exact=True)
        expect(target).to_be_in_viewport()
        target.tap()

    page.locator(".text-cell").first.tap()
    page.locator(".grid tbody tr").last.locator(".text-cell").first.tap()
    for name in ("upos", "PROPN", "VERB", "feats"):
        tap("button", name)
    page.locator(".list-cell").first.tap()
    tap("option", "Case=Nom")
    tap("button", "dependencies")
    tap("rowheader", "keldi")
    page.locator(".cell[aria-selected=true]").tap()
    tap("option", "nsubj")
    tap("button", "root")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    tap("button", "Submit")
    [answer] = [each["answer"] for each in made.submitted()]
    assert (answer["lemma"], answer["feats"]["1"]) == ({"1": "Ali", "2": "keldi"}, "Case=Nom")
    assert answer["dependencies"] == {"1": {"head": 2, "relation": "nsubj"}, "2": {"head": 0, "relation": "root"}}


def turned(made, direction):
    page = made.open()
    page.evaluate("direction => { document.dir = direction; }", direction)
    return page


@pytest.mark.parametrize(
    ("direction", "text", "onward"), [("rtl", UZBEK, "ArrowRight"), ("ltr", ARABIC, "ArrowLeft")], ids=["rtl", "ltr"]
)
def test_arrows_follow_the_text_and_not_the_page(desk, direction, text, onward):
    page = turned(desk("pos", [text]), direction)
    press(page, "m", onward)
    expect(page.locator(".word[aria-selected=true] .form")).to_have_text(text.split()[2])
    lefts = [word.bounding_box()["x"] for word in page.locator(".word").all()]
    assert lefts == sorted(lefts, reverse=text == ARABIC)


def test_the_table_and_its_tree_turn_with_the_page(desk):
    page = turned(desk("treebank", [UZBEK]), "rtl")
    press(page, *["ArrowLeft"] * 4, "3", "Enter")
    arc, table = (page.locator(each).bounding_box() for each in (".tree path", ".grid table"))
    assert arc["x"] == pytest.approx(table["x"] + table["width"], abs=6)


def test_a_double_click_submits_one_item(desk):
    made = desk("ner", ["Bir", "Ikki", "Uch"])
    with made.page.expect_response(lambda response: "after" in (response.request.post_data or "")):
        page = made.open()
    page.get_by_role("button", name="Submit").dblclick()
    assert len(made.submitted()) == 1
    on_screen(page, "Ikki")


def test_a_submission_does_not_wait_for_its_draft(desk):
    made = desk("sentiment", ["Bir", "Ikki"])
    page, drafts = made.open(), []
    page.route("**/draft/", lambda route: drafts.append(route))
    with page.expect_request("**/draft/"):
        press(page, "1")
    with page.expect_response("**/submit/"):
        press(page, "3", "Enter")
    drafts[0].continue_()
    assert made.answers("sentiment") == ["positive"]
    on_screen(page, "Ikki")


def test_the_largest_editor_is_sent_compressed_and_not_twice(site, desk):
    page = desk("treebank", [UZBEK]).open()
    saved(page)
    assert 10_000 < page.evaluate(SCRIPT_BYTES) <= 70_000
    with requests.Session() as client:
        client.trust_env = False
        script = client.get(f"{site.url}/static/hakam/sheet.js")
        assert client.get(script.url, headers={"If-Modified-Since": script.headers["Last-Modified"]}).status_code == 304
        assert "Content-Encoding" not in client.get(site.url).headers

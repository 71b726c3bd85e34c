"""The editors, on one running installation. Each test has a project of its own."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.support import browser
from tests.support.browser import on_screen, press, saved
from tests.support.files import jsonl, span
from tests.support.services import until


def test_offsets_are_code_points_whatever_the_script_or_order(desk):
    texts = ["🚀 Toshkent go‘zal", "Xiva va Buxoro", "Xiva va Buxoro", "هذا كتاب 2024 جديد", "Salom\r\nBuxoro"]
    made = desk("ner", texts)
    page = made.open()
    for text, words in zip(
        texts, (["Toshkent"], ["Xiva", "Buxoro"], ["Buxoro", "Xiva"], ["كتاب"], ["Buxoro"]), strict=True
    ):
        on_screen(page, text)
        places = [made.box(word) for word in text.split()]
        for word in words:
            made.drag(word, 0.2, 0.7)
            press(page, "l")
        assert [made.box(word) for word in text.split()] == places
        press(page, "Enter")
    both = [span(0, 4, "LOC"), span(8, 14, "LOC")]
    assert made.answers("entities") == [[span(2, 10, "LOC")], both, both, [span(4, 8, "LOC")], [span(7, 13, "LOC")]]


def test_part_of_a_word_and_arrows_in_right_to_left_text(desk):
    made = desk("ner", ["Toshkentda qoldi", "هذا كتاب جديد"])
    made.api.patch(made.layer_path, json={"options": ["partial_words"]})
    page = made.open()
    made.drag("Toshkent")
    press(page, "l", "Enter")
    on_screen(page, "هذا كتاب جديد")
    press(page, "ArrowLeft", "-", "m", "Enter")
    assert made.answers("entities") == [[span(0, 8, "LOC")], [span(4, 7, "MISC")]]


def test_nested_spans_stack_without_covering_anything_and_undo_works(desk):
    made = desk("ner", ["U Samarqand davlat universiteti"], viewport={"width": 360, "height": 700})
    page = made.open()
    press(page, "p", "l", "Home", "ArrowRight", "Shift+End", "o", "Home", "Shift+End", "m")
    names = page.eval_on_selector_all(".span b", "all => all.map(e => e.getBoundingClientRect().toJSON())")
    for a, b in combinations([*names, *map(made.box, ["U", "Samarqand", "davlat", "universiteti"])], 2):
        assert (
            min(a["right"], b["right"]) - max(a["left"], b["left"]) <= 1
            or min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) <= 1
        )
    assert len(names) >= 4 and page.evaluate("document.documentElement.scrollWidth") <= 360
    press(page, "Control+z", "Control+z", "Control+y", "Home", "Backspace", "Enter")
    assert made.answers("entities") == [[span(2, 31, "ORG"), span(2, 11, "LOC")]]


def test_a_finger_selects_from_one_word_to_another(desk):
    made = desk("ner", ["Amir Temur keldi"], has_touch=True)
    page = made.open()
    for word in ("Amir", "Temur"):
        page.touchscreen.tap(made.box(word)["left"] + 9, made.box(word)["top"] + 9)
    page.get_by_role("button", name="PER").tap()
    page.get_by_role("button", name="Submit").tap()
    assert made.answers("entities") == [[span(0, 10, "PER")]]


def test_keys_go_by_position_and_an_unfinished_item_stays(desk):
    made = desk("pos", ["Ali keldi"])
    page = made.open()
    page.evaluate("document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'з', code: 'KeyP', bubbles: true}))")
    press(page, "Enter")
    expect(page.locator("#hint")).to_have_text("“keldi” has no tag yet.")
    press(page, "v", "Enter")
    expect(page.get_by_text("All done")).to_be_visible()
    assert made.answers("upos") == [{"1": "PROPN", "2": "VERB"}]


def test_several_layers_several_labels_and_a_label_without_a_key(desk):
    topics = {
        "name": "topics",
        "kind": "label",
        "options": ["multiple"],
        "labels": [{"name": "food"}, {"name": "price", "key": ""}],
    }
    made = desk("sentiment", ["Mazali, arzon."], [topics])
    page = made.open()
    press(page, "3", "PageDown", "f", "/", "p", "r", "Enter", "Enter")
    assert made.submitted()[0]["answer"] == {"sentiment": "positive", "topics": ["food", "price"]}


def test_drafts_skipping_going_back_and_guidelines(desk):
    made = desk("sentiment", ["Bir", "Ikki", "Uch"])
    made.api.put(f"{made.path}guidelines/", json={"text": "Sarcasm counts."})
    page = made.open()
    press(page, "2", "Shift+G")
    expect(page.get_by_text("Sarcasm counts.")).to_be_visible()
    saved(page)
    page.evaluate("localStorage.clear()")
    made.open()
    press(page, "Enter")
    on_screen(page, "Ikki")
    press(page, "Shift+S", *"odd", "Enter")
    on_screen(page, "Uch")
    for text in ("Ikki", "Bir"):
        press(page, "[")
        on_screen(page, text)
    press(page, "1", "Enter")
    on_screen(page, "Ikki")
    press(page, "]")
    on_screen(page, "Uch")
    assert [(each["state"], each["revision"], each["answer"]) for each in made.submitted()] == [
        ("submitted", 2, {"sentiment": "negative"}),
        ("skipped", 0, {}),
    ]


def test_choosing_a_label_can_submit_at_once(desk):
    made = desk("sentiment", ["Bir", "Ikki"])
    page = made.open()
    page.get_by_label("Submit as soon as").check()
    press(page, "1")
    on_screen(page, "Ikki")
    press(page, "3")
    assert made.answers("sentiment") == ["negative", "positive"]


@pytest.mark.parametrize("reaches_server", [False, True])
def test_input_survives_an_unreachable_server_and_a_reload_and_saves_once(desk, reaches_server):
    made = desk("sentiment", ["Bir", "Ikki", "Uch"])
    page = made.page
    with page.expect_response(lambda response: "after" in (response.request.post_data or "")):
        made.open()

    def cut(route):
        if reaches_server:
            route.fetch()
        route.abort()

    page.route("**/api/**", cut)
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "1", "Enter")
    on_screen(page, "Ikki")  # shown at once, from the item held ahead
    press(page, "3")
    expect(page.locator("#status")).to_have_text("Not saved")
    page.goto("about:blank")
    page.unroute_all(behavior="ignoreErrors")
    made.open()
    on_screen(page, "Ikki")
    press(page, "Enter")
    on_screen(page, "Uch")
    assert [(each["revision"], each["answer"]["sentiment"]) for each in made.submitted()] == [
        (1, "negative"),
        (1, "positive"),
    ]


def test_the_second_of_two_tabs_gets_a_conflict_and_keeps_its_input(desk):
    made = desk("sentiment", ["Bir", "Ikki"])
    first, made.page = made.open(), made.page.context.new_page()
    second = made.open()
    press(first, "1", "Enter")
    saved(first)
    press(second, "3", "Enter")
    expect(second.get_by_role("alert")).to_contain_text("saved from somewhere else")
    on_screen(second, "Bir")
    expect(second.get_by_role("button", name="positive")).to_have_attribute("aria-pressed", "true")
    assert made.api.get(f"{made.path}assignments/").json()[0]["answer"] == {"sentiment": "negative"}
    second.get_by_role("button", name="Submit mine").click()
    on_screen(second, "Ikki")
    assert made.answers("sentiment") == ["positive"]


def test_each_point_takes_one_key_and_a_decision_can_be_revisited(desk):
    text = "Amir Temur Xiva Buxoro Nukus"
    made = desk("ner", [text])
    made.load(
        [{"text": text, "entities": [span(0, 10, "PER"), span(11, 15, "LOC"), span(23, 28, "LOC")]}], annotator="a"
    )
    made.load(
        [
            {
                "text": text,
                "entities": [span(5, 10, "PER"), span(11, 15, "ORG"), span(16, 22, "LOC"), span(23, 28, "LOC")],
            }
        ],
        annotator="b",
    )
    until(lambda: made.api.get(f"{made.path}status/").json()["disputed"])
    page = made.page
    page.goto(f"{made.home}adjudicate/")
    on_screen(page, text)
    press(page, "2", "Control+z", "1", "m", "Enter")
    expect(page.locator("#hint")).to_have_text("This point is not decided yet.")
    press(page, "0", "Enter")
    expect(page.get_by_text("No disputes are waiting")).to_be_visible()
    press(page, "[")
    on_screen(page, text)
    press(page, "Shift+P", "1", "Enter")
    expect(page.get_by_text("No disputes are waiting")).to_be_visible()
    page.goto(made.home)
    assert (
        '"entities":'
        + jsonl([span(0, 10, "PER"), span(11, 15, "MISC"), span(16, 22, "LOC"), span(23, 28, "LOC")])
        .replace(" ", "")
        .strip()
        in browser.download(page, "JSON Lines").read_text()
    )


def test_a_key_that_is_held_down_answers_one_item(desk):
    made = desk("sentiment", ["Bir", "Ikki", "Uch"])
    page = made.open()
    page.get_by_label("Submit as soon as").check()
    for _ in range(5):
        page.keyboard.down("1")
        saved(page)
    assert made.answers("sentiment") == ["negative"]


def test_suggestions_count_only_once_accepted(desk):
    made = desk("pos", ["U keldi bugun"])
    made.load([{"tokens": ["U", "keldi", "bugun"], "upos": ["PRON", "NOUN", "ADV"]}], mode="suggestions")
    made.api.patch(f"{made.path}tasks/{made.url.split('/')[-2]}/", json={"suggestions": "imported"})
    page = made.open()
    press(page, "Enter")
    expect(page.locator("#hint")).to_have_text("“U” has no tag yet.")
    expect(page.locator(".chip.suggested")).to_have_count(3)
    press(page, "Space", "v", "Shift+A", "Enter")
    assert made.answers("upos") == [{"1": "PRON", "2": "VERB", "3": "ADV"}]


def test_relations_and_scales(desk):
    def labels(*names):
        return [{"name": name} for name in names]

    layers = [
        {"name": "links", "kind": "relations", "labels": labels("born")},
        {"name": "ease", "kind": "scale", "labels": labels("1", "2", "3")},
        {"name": "score", "kind": "scale", "labels": labels("0", "10"), "options": ["numeric"]},
    ]
    made = desk("ner", ["Bobur Andijonda tug‘ilgan"], layers)
    page = made.open()
    press(page, "p", "l", "PageDown", "=", "Space", "b", "PageDown", "2", "PageDown", "7", ".", "5", "Enter")
    [answer] = [each["answer"] for each in made.submitted()]
    assert (answer["links"], answer["ease"], answer["score"]) == (
        [{"source": [0, 5], "target": [6, 15], "label": "born"}],
        "2",
        7.5,
    )

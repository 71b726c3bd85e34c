"""The editors, when a lead mends the item that is open."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import on_screen, press, saved
from tests.support.files import span


def respell(made, word, text):
    [sentence] = made.api.get(f"{made.path}sentences/").json()["sentences"]
    assert made.api.post(
        f"{made.path}sentences/{sentence['id']}/mend/", json={"action": "respell", "word": word, "text": text}
    ).ok


@pytest.mark.long
def test_saved_work_follows_a_mend_and_the_page_says_that_later_input_has_not(desk):
    made = desk("ner", ["Bgn Ali va Vali keldi"])
    page = made.open()
    made.drag("Ali")
    press(page, "p")
    saved(page)
    respell(made, 1, "Bugun")
    made.drag("Vali")
    press(page, "p")
    page.get_by_role("button", name="Show the mended text").click()
    on_screen(page, "Bugun Ali va Vali keldi")
    expect(page.get_by_text("make it again").locator("visible=true")).to_have_count(1)
    press(page, "Enter")
    assert made.answers("entities") == [[span(6, 9, "PER")]]


def test_a_chain_splits_by_place_once_word_ids_are_out_of_order(desk):
    made = desk("coreference", ["Ali keldiu u ketdi"])
    respell(made, 2, "keldi u")
    held = made.api.post(f"{made.path}next/").json()
    draft = {"revision": 0, "answer": {"coreference": [[[1, 1], [3, 3], [5, 5]]]}}
    assert made.api.put(f"assignments/{held['id']}/draft/", json=draft).ok
    press(made.open(), "ArrowRight", "ArrowRight", "ArrowRight", "s", "Enter")
    assert made.answers("coreference") == [[[[1, 1], [5, 5]], [[3, 3]]]]

"""Best-worst studies in the browser."""

import csv
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.support.browser import download, press, saved
from tests.support.files import jsonl

CONFIG = """
annotation_task_name: Animals
data_files: [animals.jsonl]
bws_config: {tuple_size: 4, min_item_appearances: 4}
port: 8000
annotation_schemes:
  - {annotation_type: bws, name: size, best_description: "Which is the largest?", worst_description: "The smallest?"}
  - {annotation_type: bws, name: speed, best_description: "Which is the fastest?", worst_description: "The slowest?"}
"""
# From the least to the most.
ORDER = {
    "size": ["ant", "snail", "hare", "cheetah", "cow", "elephant", "whale"],
    "speed": ["snail", "ant", "cow", "whale", "elephant", "hare", "cheetah"],
}


def animals(names):
    return jsonl(*({"id": name, "text": f"The {name}"} for name in names))


def shown(page):
    page.wait_for_selector("#work[aria-busy=false]:not([hidden])")
    return [text.removeprefix("The ") for text in page.locator(".layer").first.locator(".text").all_inner_texts()]


def judge_all(page, tally):
    """By keyboard alone, until the work runs out."""
    while True:
        page.wait_for_selector("#work[aria-busy=false]:not([hidden]), #rest:not([hidden])")
        if page.locator("#rest").is_visible():
            return saved(page)
        names = shown(page)
        for dimension, order in ORDER.items():
            worst, *_middle, best = sorted(names, key=order.index)
            press(page, str(names.index(best) + 1), "qwer"[names.index(worst)])
            tally.update(
                [(dimension, best, "best"), (dimension, worst, "worst"), *((dimension, each) for each in names)]
            )


@pytest.mark.long
def test_a_study_from_a_config_to_its_scores(site, new_page, write, look):
    page, tally = new_page(storage_state=site.signed_in), Counter()
    page.goto(f"{site.url}/new/")
    page.get_by_role("link", name="Or start from a Potato config.").click()
    page.get_by_label("config.yaml").set_input_files(write("config.yaml", CONFIG))
    page.get_by_label("Its files of items").set_input_files(write("animals.jsonl", animals(ORDER["size"][:-1])))
    page.get_by_label("Annotators per tuple").fill("1")
    page.get_by_role("button", name="Create the study").click()
    expect(page.get_by_text("These keys of the config are not used: port.")).to_be_visible()
    page.get_by_role("link", name="Go to the overview").click()
    page.get_by_role("button", name="Annotate too").click()
    home = page.url
    page.get_by_role("link", name="Annotate", exact=True).click()
    expect(page.get_by_text("Which is the fastest?", exact=True)).to_be_visible()
    look(page, "bestworst-editor")
    judge_all(page, tally)
    page.goto(home)
    earlier = download(page, "CSV").read_text().splitlines()
    assert len(earlier) == 1 + 6

    page.get_by_role("link", name="Import", exact=True).click()
    page.get_by_label("Files", exact=True).set_input_files(write("more.jsonl", animals(["whale"])))
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import into the study").click()
    page.get_by_role("link", name="Go to the overview").click()
    page.get_by_role("link", name="Annotate", exact=True).click()
    assert "whale" in shown(page)
    judge_all(page, tally)
    page.goto(home)
    later = download(page, "CSV").read_text().splitlines()
    assert later[:7] == earlier

    page.get_by_role("link", name="Ranking", exact=True).click()
    for dimension in ORDER:
        page.get_by_role("link", name=dimension, exact=True).click()
        expect(page.get_by_text(f"Judgments used: {len(later) - 1}.")).to_be_visible()
        with page.expect_download() as started:
            page.get_by_role("link", name="Download the scores").click()
        rows = csv.DictReader(started.value.path().read_text().splitlines(), delimiter="\t")
        assert {row["item_id"]: float(row["score"]) for row in rows} == {
            name: round((tally[dimension, name, "best"] - tally[dimension, name, "worst"]) / tally[dimension, name], 6)
            for name in ORDER[dimension]
        }
    page.get_by_label("Method").select_option("plackett_luce")
    page.get_by_role("button", name="Score again").click()
    expect(page.get_by_role("heading", name="Scores · Plackett-Luce")).to_be_visible()
    expect(page.locator(".ranked tbody tr").first).to_contain_text("The cheetah")
    look(page, "bestworst-study")
    page.get_by_label("Text or id to find").fill("WHALE")
    page.keyboard.press("Enter")
    expect(page.locator(".ranked tbody tr")).to_have_count(1)


def test_tapping_advances_and_undo_takes_the_last_choice_back(desk):
    made = desk("bws", [{"id": name, "text": f"The {name}"} for name in ORDER["size"]], has_touch=True)
    page = made.open()
    names, texts, rows = shown(page), page.locator(".text"), page.locator(".lineup li")
    press(page, "2", "w")  # the same item cannot be both, so it has become the worst alone
    assert [row.get_attribute("data-side") for row in rows.all()] == ["", "worst", "", ""]
    press(page, "Enter")
    expect(page.locator("#hint")).to_have_text("Choose the best and the worst first.")
    for index in (1, 0, 3):
        texts.nth(index).tap()
    expect(page.locator("#tally")).to_have_text("1 submitted")
    assert made.answers("quality") == [{"best": names[0], "worst": names[3], "order": names}]
    press(page, "Control+z")
    expect(page.locator("#caption")).to_contain_text("Your earlier answer")
    assert (shown(page), [row.get_attribute("data-side") for row in rows.all()]) == (names, ["best", "", "", ""])
    page.get_by_role("button", name=f"Worst: The {names[2]}").tap()
    expect(page.locator("#caption")).to_have_text("bws")
    assert made.answers("quality") == [{"best": names[0], "worst": names[2], "order": names}]
    expect(page.locator("#tally")).to_have_text("1 submitted")


def test_a_pair_takes_one_key_and_shows_its_source(site, new_page, look):
    api, path, texts = site.client, "projects/pairs/", ["مرحبا بالعالم!", "<b>Salom</b>, dunyo!"]
    [task] = api.post("projects/", json={"slug": "pairs", "template": "bws"}).json()["tasks"]
    api.post(f"{path}members/", json={"name": "ali", "role": "annotator"})
    api.patch(f"{path}design/", json={"tuple_size": 2})
    file = ("a.jsonl", jsonl(*({"text": text, "source": "Hello, world!"} for text in texts)))
    started = api.post(f"{path}imports/", {"group_column": "source"}, files={"file": file})
    api.finished(f"{path}imports/{started.json()['id']}/")
    page = new_page(storage_state=site.signed_in)
    page.goto(f"{site.url}/p/pairs/annotate/{task['id']}/")
    expect(page.locator("blockquote")).to_have_text("Hello, world!")
    names = shown(page)
    look(page, "bestworst-pair")
    press(page, "2")
    assert sorted(names) == sorted(texts)
    saved(page)
    [given] = api.get(f"{path}assignments/").json()
    assert given["answer"] == {"quality": {"best": names[1], "worst": names[0], "order": names}}

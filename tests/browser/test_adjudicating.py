import json
import random
from collections import defaultdict

import pytest
from playwright.sync_api import expect

from tests.browser.test_linguistic import exported
from tests.support.browser import press, saved
from tests.support.files import tagged
from tests.support.services import until

OPTIONS = """() => [...document.querySelectorAll('.option')].map(row => ({
    key: row.querySelector('kbd').textContent, votes: parseInt(row.querySelector('.votes').textContent) || 0,
    names: row.querySelector('.votes').textContent.split(' · ')[1]?.split(', ') ?? [],
    chips: [...row.querySelectorAll('.chip')].map(chip => chip.textContent)}))"""


def bench(made, disputed):
    until(lambda: made.api.get(f"{made.path}status/").json()["disputed"] == disputed)
    made.page.goto(f"{made.home}adjudicate/")
    return made.page


def ready(page):
    page.wait_for_function("() => !!document.querySelector('#work[aria-busy=false]:not([hidden])')")
    return page.evaluate("+document.querySelector('.dispute-head h2').innerText.split(' ')[3]")


def finished(page):
    expect(page.get_by_text("No disputes are waiting")).to_be_visible()
    saved(page)


def decide(page, wanted):
    """For each item, the name or the caption whose key is pressed at each point; a name alone stands for all.

    The loop runs in the page, since there are thousands of keys. Returns how many it pressed.
    """
    pressed = page.evaluate(
        f"""async items => {{
            let pressed = 0;
            const press = (key, code) => {{
                pressed += 1;
                document.body.dispatchEvent(new KeyboardEvent('keydown',
                    {{key, code, shiftKey: key[0] === '⇧', bubbles: true}}));
            }};
            for (const item of items) {{
                while (!document.querySelector('#work[aria-busy=false]:not([hidden])'))
                    await new Promise(go => setTimeout(go));
                const count = +document.querySelector('.dispute-head h2').textContent.split(' ')[3];
                const sides = Array.isArray(item) ? item : Array(count).fill(item);
                if (sides.length !== count) throw new Error(`${{count}} points for ${{sides}}`);
                for (const side of sides) {{
                    const {{key}} = ({OPTIONS})().find(each => [...each.names, ...each.chips].includes(side));
                    press(key, 'Digit' + key.at(-1));
                }}
                press('Enter', 'Enter');
            }}
            return pressed;
        }}""",
        wanted,
    )
    finished(page)
    return pressed


def trees(text):
    blocks = [[line.split("\t") for line in block.splitlines() if line[:1].isdigit()] for block in text.split("\n\n")]
    return [[(row[1], int(row[6]), row[7]) for row in block] for block in blocks if block]


def acyclic(tree):
    heads = [0, *(head for _form, head, _relation in tree)]
    for _step in range(8):
        heads = [heads[head] for head in heads]
    return not any(heads)


@pytest.mark.long
def test_the_copenhagen_disputes_by_keyboard_alone(desk, data):
    made = desk("treebank", [])
    files = sorted((data / "agreement" / "syn-cdt").glob("en-*.conll"))
    for path in files:
        made.load(path, annotator=path.stem)
    first, second = (trees(path.read_text()) for path in files)
    page, chance = bench(made, 165), random.Random(5)
    assert made.api.get(f"{made.path}status/").json()["gold"] == 99
    chosen, wanted = [], []
    for one, other in zip(first, second, strict=True):
        mixes = ([chance.choice(pair) for pair in zip(one, other, strict=True)] for _try in range(1000))
        chosen.append(next(filter(acyclic, mixes)))
        if one == other:
            continue
        disputed = [word for word, a, b in zip(chosen[-1], one, other, strict=True) if a != b]
        wanted.append([f"{name} → {f'{one[head - 1][0]} ({head})' if head else 'root'}" for _, head, name in disputed])
    ready(page)
    heads = {each["chips"][0].rpartition("→")[2] for each in page.evaluate(OPTIONS)[:-1]}
    expect(page.locator(".tree text")).to_have_count(len(heads))
    assert sum(map(len, wanted)) == 639 and decide(page, wanted) / 639 <= 1.3
    assert trees(exported(made, format="conllx")) == chosen


@pytest.mark.long
def test_three_people_from_label_studio(desk, data, write):
    made = desk("ner", [])
    [path] = (data / "tool-exports" / "labelstudio-leoka").glob("*.json")
    made.api.patch(made.path, json={"show_names": True})
    made.api.patch(made.task_path, json={"overlap": 3})
    made.load(write("export.json", json.dumps(json.loads(path.read_bytes())[:15])), annotator="ls")
    names = sorted(each["name"] for each in made.api.get(f"{made.path}members/").json() if not each["roles"])
    assert len(names) == 3
    counts = until(lambda: (found := made.api.get(f"{made.path}status/").json())["disputed"] and found)
    decide(bench(made, counts["disputed"]), [names[0]] * counts["disputed"])
    gold, own = (exported(made, format="jsonl", **more).splitlines() for more in ({}, {"annotator": names[0]}))
    assert len(gold) == 15 and gold == own


@pytest.mark.long
def test_a_coreference_document(desk, data):
    made = desk("coreference", [])
    made.api.patch(made.path, json={"show_names": True})
    made.load(next((data / "coref" / "litbank").glob("1023_*")), annotator="litbank")
    records = [json.loads(line) for line in exported(made, format="jsonl", annotator="litbank").splitlines()]
    chance, numbers = random.Random(3), defaultdict(lambda: str(1000 - len(numbers)))
    # A model-made second opinion: the chains numbered otherwise, with some mentions missed and some moved.
    for record in records:
        record["coreference"] = [
            each
            | {"chain": chance.choice([*numbers.values(), "new"]) if chance.random() < 0.08 else numbers[each["chain"]]}
            for each in record["coreference"]
            if chance.random() > 0.05
        ]
    made.load(records, annotator="other")
    page = bench(made, 1)
    assert 20 < ready(page) < 80
    decide(page, ["litbank"])
    assert exported(made, format="conll2012") == exported(made, format="conll2012", annotator="litbank")


def disputed_tags(desk):
    made = desk("pos", [])
    for tag in ("NUM", "DET"):
        made.load(tagged(*(f"bir/{tag} {word}/NOUN" for word in ("kun", "yil", "ot", "olma", "uy"))), annotator=tag)
    return made, bench(made, 5)


def key_of(page, label):
    return next(each["key"] for each in page.evaluate(OPTIONS) if each["chips"] == [label])


def test_precedent_leads_to_a_concordance_that_is_settled_and_undone_by_key(desk):
    made, page = disputed_tags(desk)
    expect(page.locator(".precedent")).to_contain_text("Not decided before")
    press(page, "Shift+R")
    page.keyboard.type("An article.")
    press(page, "Enter", key_of(page, "DET"), "Enter")
    expect(page.locator(".precedent")).to_contain_text("ali: An article.")
    expect(page.locator(".precedent")).to_contain_text("3 more like this")
    press(page, "Shift+C")
    expect(page.get_by_role("checkbox").first).to_be_focused()
    page.wait_for_load_state()  # the focus comes before the script that takes the keys
    press(page, "ArrowDown", "Space", "1")
    expect(page.get_by_role("status")).to_have_text("Settled 3 points.")
    expect(page.get_by_role("checkbox", name="bir ot")).to_be_focused()
    page.wait_for_load_state()  # the focus comes before the script that takes the keys
    press(page, "Control+z")
    expect(page.get_by_role("checkbox")).to_have_count(4)
    assert len(exported(made, format="jsonl").splitlines()) == 1


def test_the_next_dispute_needs_no_reply_and_a_refused_one_comes_back(desk):
    made, page = disputed_tags(desk)
    expect(page.locator(".precedent")).to_contain_text("Not decided before")
    page.wait_for_load_state("networkidle")
    made.load(tagged("bir/X kun/NOUN"), annotator="DET")
    page.context.set_offline(True)
    press(page, key_of(page, "NUM"), "Enter")
    assert page.locator(".form").all_inner_texts() == ["bir", "yil"]
    page.context.set_offline(False)
    page.get_by_role("button", name="Open it afresh").click()
    expect(page.locator(".option").filter(has_text="X")).to_have_count(1)
    press(page, "]")
    expect(page.locator(".form").last).to_have_text("yil")
    saved(page)
    page.get_by_role("link", name="4 items waiting").click()
    page.get_by_role("link", name="1", exact=True).click()
    expect(page.locator(".line")).to_have_text(["bir kun"])


def test_a_hit_opens_for_correction_at_its_word(desk):
    made = desk("pos", [])
    made.load(tagged("u/PRON bir/NUM kun/NOUN", "u/PRON bir/ADJ kun/NOUN"), mode="gold")
    page = made.page
    page.goto(f"{made.home}consistency/")
    page.locator(".concordance > div", has_text="ADJ").locator("a.line").click()
    page.locator(".palette button", has_text="NUM").click()
    press(page, "Enter")
    finished(page)
    page.goto(f"{made.home}search/?words=bir&label=NUM")
    expect(page.locator(".line")).to_have_count(2)


def test_sending_back_reaches_the_annotator(desk):
    made = desk("sentiment", ["Zo‘r ekan."])
    made.api.patch(made.path, json={"self_adjudication": True})
    press(made.open(), "1", "Enter")
    saved(made.page)
    made.load([{"text": "Zo‘r ekan.", "sentiment": "positive"}], annotator="other")
    page = bench(made, 1)
    ready(page)
    press(page, "Shift+B")
    page.keyboard.type("Is it irony?\n")
    finished(page)
    expect(made.open().get_by_text("Please look at this again: Is it irony?")).to_be_visible()
    press(page, "3", "Enter")
    until(lambda: made.api.get(f"{made.path}status/").json()["gold"])


def test_the_last_choice_can_save_at_once_and_undo_brings_the_item_back(desk):
    made, page = disputed_tags(desk)
    page.get_by_label("Save as soon as").check()
    press(page, key_of(page, "DET"))
    expect(page.locator(".form").last).to_have_text("yil")
    press(page, "Control+z")
    expect(page.locator("#caption")).to_contain_text("already gold")
    press(page, key_of(page, "NUM"), "Enter")
    saved(page)
    assert [json.loads(line)["upos"] for line in exported(made, format="jsonl").splitlines()] == [["NUM", "NOUN"]]


def test_a_settled_pattern_leads_to_the_next(desk):
    made = desk("pos", [])
    for tag in ("NUM", "DET"):
        made.load(tagged(*(f"{word}/{tag}" for word in ("bir", "bir", "bir", "necha", "necha"))), annotator=tag)
    until(lambda: made.api.get(f"{made.path}status/").json()["disputed"] == 5)
    page = made.page
    page.goto(f"{made.home}disputes/?order=frequency")
    page.get_by_role("link", name="All 3").click()
    for count, onward in ((3, "Next pattern"), (2, "Adjudicate")):
        expect(page.get_by_role("checkbox")).to_have_count(count)
        page.get_by_role("button", name="NUM").click()
        expect(page.get_by_role("link", name=onward)).to_be_focused()
        press(page, "Enter")
    finished(page)

import json
import random
from collections import defaultdict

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


def side_with(page, name, items):
    """Presses the key of that person's side at each point. The loop runs in the page, since there are thousands."""
    page.evaluate(
        f"""async ([name, items]) => {{
            const press = (key, code) => document.body.dispatchEvent(new KeyboardEvent('keydown',
                {{key, code, shiftKey: key[0] === '⇧', bubbles: true}}));
            for (let item = 0; item < items; item += 1) {{
                while (!document.querySelector('#work[aria-busy=false]:not([hidden])'))
                    await new Promise(go => setTimeout(go));
                for (let left = +document.querySelector('.dispute-head h2').innerText.split(' ')[3]; left; left -= 1) {{
                    const {{key}} = ({OPTIONS})().find(each => each.names.includes(name));
                    press(key, 'Digit' + key.at(-1));
                }}
                press('Enter', 'Enter');
            }}
        }}""",
        [name, items],
    )
    finished(page)


def trees(text):
    blocks = [[line.split("\t") for line in block.splitlines() if line[:1].isdigit()] for block in text.split("\n\n")]
    return [[(row[1], int(row[6]), row[7]) for row in block] for block in blocks if block]


def acyclic(tree):
    heads = [0, *(head for _form, head, _relation in tree)]
    for _step in range(8):
        heads = [heads[head] for head in heads]
    return not any(heads)


def test_the_copenhagen_disputes_by_keyboard_alone(desk, data):
    made = desk("treebank", [])
    files = sorted((data / "agreement" / "syn-cdt").glob("en-*.conll"))
    for path in files:
        made.load(path, annotator=path.stem)
    first, second = (trees(path.read_text()) for path in files)
    page, chance = bench(made, 165), random.Random(5)
    assert made.api.get(f"{made.path}status/").json()["gold"] == 99
    chosen, words, keys = [], 0, 0
    for one, other in zip(first, second, strict=True):
        mixes = ([chance.choice(pair) for pair in zip(one, other, strict=True)] for _try in range(1000))
        chosen.append(next(filter(acyclic, mixes)))
        if one == other:
            continue
        disputed = [word for word, a, b in zip(chosen[-1], one, other, strict=True) if a != b]
        assert ready(page) == len(disputed)
        for _form, head, relation in disputed:
            caption = f"{relation} → {f'{one[head - 1][0]} ({head})' if head else 'root'}"
            options = page.evaluate(OPTIONS)
            heads = {each["chips"][0].rpartition("→")[2] for each in options[:-1]}
            assert page.evaluate("document.querySelectorAll('.tree text').length") == len(heads)
            press(page, *(each["key"] for each in options if each["chips"] == [caption]))
        press(page, "Enter")
        words, keys = words + len(disputed), keys + len(disputed) + 1
    finished(page)
    assert words == 639 and keys / words <= 1.3
    assert trees(exported(made, format="conllx")) == chosen


def test_three_people_from_label_studio(desk, data):
    made = desk("ner", [])
    [path] = (data / "tool-exports" / "labelstudio-leoka").glob("*.json")
    made.api.patch(made.path, json={"show_names": True})
    made.api.patch(made.task_path, json={"overlap": 3})
    made.load(path, annotator="ls")
    names = sorted(each["name"] for each in made.api.get(f"{made.path}members/").json() if not each["roles"])
    assert len(names) == 3
    counts = until(lambda: (found := made.api.get(f"{made.path}status/").json())["disputed"] and found)
    side_with(bench(made, counts["disputed"]), names[0], counts["disputed"])
    gold, own = (exported(made, format="jsonl", **more).splitlines() for more in ({}, {"annotator": names[0]}))
    assert len(gold) == 130 and gold == own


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
    side_with(page, "litbank", 1)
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
    press(page, "ArrowDown", "Space", "1")
    expect(page.get_by_text("Settled 3 points.")).to_be_visible()
    expect(page.get_by_role("checkbox", name="bir ot")).to_be_focused()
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

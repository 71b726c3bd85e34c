"""The treebank and coreference editors."""

import subprocess
import sys

import conllu
import pytest
from playwright.sync_api import expect

from hakam_corpus import formats
from tests.support import browser
from tests.support.browser import on_screen, press, saved
from tests.support.files import RICH_SENTENCE, columns
from tests.support.services import until


def enter(page, *cells):
    """Type each cell's text, and go down."""
    for text in cells:
        page.keyboard.type(text)
        press(page, "Enter")


def validated(path, *options):
    command = [sys.executable, "-m", "udtools.cli", "--lang", "uz", *options, path]
    report = subprocess.run(command, capture_output=True, text=True).stderr
    assert "PASSED" in report, report


def exported(made, **options):
    started = made.api.post(f"{made.path}exports/", json={"format": "conllu", **options}).json()
    made.api.finished(f"{made.path}exports/{started['id']}/")
    return made.api.get(f"{made.path}exports/{started['id']}/file/").content.decode()


def test_a_tree_by_keyboard_alone(desk, write):
    made = desk("treebank", ["Salim kitobni o‘qidi."])
    page = made.open()
    enter(page, "Salim", "kitob", "o‘qi")
    press(page, "=", "p", "n", "v", ".", "ArrowRight")
    enter(page, "sing nom", "case=acc", "past", "")
    for head, relation in (("3", "ns"), ("3", "obj"), ("1", "dep"), ("3", "pu")):
        press(page, head, "Tab", *relation, "Enter")
    press(page, "Enter")
    expect(page.locator("#hint")).to_contain_text("Break the cycle")
    expect(page.locator(".tree .cycle")).to_have_count(2)
    press(page, "ArrowDown", "ArrowDown", "9", "Enter")
    expect(page.get_by_text("Give a number from 0 to 4.")).to_be_visible()
    press(page, "Escape", "0", "Enter", "Enter")
    saved(page)
    text = exported(made, annotator="ali")
    assert [row[1:8] for row in columns(text)[0]] == [
        ["Salim", "Salim", "PROPN", "_", "Case=Nom|Number=Sing", "3", "nsubj"],
        ["kitobni", "kitob", "NOUN", "_", "Case=Acc", "3", "obj"],
        ["o‘qidi", "o‘qi", "VERB", "_", "Tense=Past", "0", "root"],
        [".", ".", "PUNCT", "_", "_", "3", "punct"],
    ]
    validated(write("a.conllu", text), "--level", "2")


def test_dragging_attaches_and_multiword_tokens_and_empty_nodes_show_and_survive(desk):
    made = desk("treebank", [])
    made.load(RICH_SENTENCE, mode="suggestions")
    made.api.patch(f"{made.path}tasks/{made.url.split('/')[-2]}/", json={"suggestions": "imported"})
    page = made.open()
    expect(page.locator(".other th")).to_have_text(["keldimi", "bor"])
    press(page, "Alt+a")
    page.get_by_role("rowheader", name="?").drag_to(page.get_by_role("rowheader", name="kitob"))
    press(page, "Enter")
    saved(page)
    assert exported(made, annotator="ali") == RICH_SENTENCE.replace("2\tpunct\t2:punct", "5\tpunct\t2:punct")


def test_adjudicating_trees_takes_a_key_for_each_point(desk):
    made = desk("treebank", [])
    other = RICH_SENTENCE.replace("\tkel\t", "\tkeldi\t").replace("2\tparataxis", "1\tappos")
    for name, text in (("a", RICH_SENTENCE), ("b", other)):
        made.load(text, annotator=name)
    page = made.page
    until(lambda: made.api.get(f"{made.path}status/").json()["disputed"])
    page.goto(f"{made.home}adjudicate/")
    for side in ("keldi", "parataxis → keldi (2)"):
        press(page, page.locator(f".option:has(.chip:text-is('{side}')) kbd").inner_text())
    press(page, "Enter")
    expect(page.get_by_text("No disputes are waiting")).to_be_visible()
    assert exported(made) == RICH_SENTENCE.replace("\tkel\t", "\tkeldi\t")


def word(page, index):
    return page.locator(f".form[data-at='{index}']")


def test_chains_are_moved_merged_undone_and_split(desk):
    made = desk("coreference", ["Ali va Vali keldi. U uning kitobini oldi."])
    page = made.open()
    chains = page.locator(".chains button")
    press(page, "n", "ArrowRight", "ArrowRight", "n")
    for index, key in ((5, "d"), (5, "a"), (6, "d")):
        word(page, index).click()
        press(page, key)
    word(page, 6).drag_to(word(page, 7))
    press(page, "n")
    expect(chains).to_have_text(["AAli2", "DVali2", "Funing kitobini1"])
    press(page, "Home", "m", "d")
    expect(chains).to_have_count(2)
    press(page, "Control+z")
    expect(chains.locator("small")).to_have_text(["2", "2", "1"])
    press(page, "Space", "Space", "s", "Enter")
    assert made.answers("coreference") == [[[[1, 1]], [[3, 3], [7, 7]], [[6, 6]], [[7, 8]]]]


def test_a_long_document_is_shown_to_its_end_and_its_last_word_can_be_marked(desk):
    made = desk("coreference", ["Ali uyga keldi. " * 200 + "Vali"])
    page = made.open()
    expect(page.locator(".bracketed .form")).to_have_count(801)
    word(page, 800).click()
    press(page, "n", "Enter")
    assert made.answers("coreference") == [[[[801, 801]]]]


def test_adjudicating_coreference(desk):
    def marked(*chains):
        mentions = [
            {"first": at, "last": at, "chain": str(number)} for number, chain in enumerate(chains) for at in chain
        ]
        return [{"document": "d", "tokens": ["Ali", "Vali", "u", "uni", "unga"], "coreference": mentions}]

    made = desk("coreference", [])
    made.load(marked([0, 2, 4], [1, 3]), annotator="a")
    made.load(marked([1, 2, 4], [0]), annotator="b")
    until(lambda: made.api.get(f"{made.path}status/").json()["disputed"])
    page = made.page
    page.goto(f"{made.home}adjudicate/")
    expect(page.get_by_role("heading", name="Point 1 of 2")).to_be_visible()
    for side, onward in (("= Vali", "Shift+P"), ("= Ali", "Shift+N"), ("= Vali", "Enter")):
        press(page, page.locator(f".option:has(.chip:text-is('{side}')) kbd").inner_text(), onward)
    expect(page.get_by_text("No disputes are waiting")).to_be_visible()
    assert [row[-1] for row in columns(exported(made, format="conll2012"))[0]] == ["(1)", "(2)", "(1)", "(2)", "(1)"]


@pytest.mark.long
def test_raw_uzbek_text_through_three_tasks_to_three_formats(installation, new_page, write):
    first, second = "Dilnoza Buxoro shahriga ko‘chdi .", "U bu shaharni yoqtiradi ."
    with installation.serving():
        page = browser.sign_up(new_page(), installation.setup_link(), "lead")
        browser.start_project(
            page, "Corpus", "Extended corpus", write("hikoya.txt", f"{first} {second}".replace(" .", "."))
        )
        installation.run("project", "set", "corpus", "overlap=1", "shows=entities")
        page.get_by_role("link", name="Overview").click()
        page.get_by_role("button", name="Annotate too").click()

        page.get_by_role("link", name="Annotate words").click()
        for words, tags, phrases, lemmas in (
            (first, "nnnv.", "nnnvo", "Dilnoza Buxoro shahar ko‘chmoq ."),
            (second, "pdnv.", "nnnvo", "u bu shahar yoqtirmoq ."),
        ):
            on_screen(page, words)
            press(page, *tags, *phrases)
            enter(page, *lemmas.split())
            press(page, "Enter")
        page.get_by_role("link", name="Go to the project").click()

        page.get_by_role("link", name="Annotate ner").click()
        for words, keys in ((first, ["p", "Shift+ArrowRight", "l"]), (second, [])):
            on_screen(page, words.replace(" .", "."))
            press(page, *keys, "Enter")
        page.get_by_role("link", name="Go to the project").click()
        expect(page.locator(".figures")).to_contain_text("Gold4")

        page.get_by_role("link", name="Annotate coreference").click()
        expect(page.locator(".context")).to_contain_text("DilnozaPER")
        press(
            page,
            "n",
            "ArrowRight",
            "Shift+ArrowRight",
            "n",
            *["ArrowRight"] * 3,
            "a",
            "ArrowRight",
            "Shift+ArrowRight",
            "d",
            "Enter",
        )
        page.get_by_role("link", name="Go to the project").click()
        universal, standard, extended = (
            browser.download(page, title) for title in ("CoNLL-U", "CoNLL-2012", "CoNLL-2012, extended")
        )

    validated(universal, "--level", "1")
    assert [(each["lemma"], each["xpos"]) for each in conllu.parse(universal.read_text("utf-8"))[1]][2] == (
        "shahar",
        "N",
    )
    assert extended.read_text("utf-8").splitlines()[1:4] == [
        "hikoya\t0\t1\t0\tDilnoza\tN\tNP\tDilnoza\tPER\t(1)",
        "hikoya\t0\t1\t1\tBuxoro\tN\tNP\tBuxoro\tLOC\t(2",
        "hikoya\t0\t1\t2\tshahriga\tN\tNP\tshahar\tLOC\t2)",
    ]
    assert standard.read_text("utf-8").startswith(
        "#begin document (hikoya); part 000\nhikoya\t0\t0\tDilnoza\tN\t*\tDilnoza\t-\t-\t-\t(PER)\t(1)\n"
    )
    for path in (universal, standard, extended):
        [whole] = [document.joined() for document in formats.read(formats.Source(path))]
        mentions = whole.markup.mentions["coreference"]
        assert {tuple(each[:2] for each in mentions if each[2] == chain) for *_words, chain in mentions} == {
            ((0, 0), (5, 5)),
            ((1, 2), (6, 7)),
        }
        assert [(whole.text[a:b], label) for a, b, label in whole.markup.spans["entities"]] == [
            ("Dilnoza", "PER"),
            ("Buxoro shahriga", "LOC"),
        ]

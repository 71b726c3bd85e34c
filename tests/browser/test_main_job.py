"""From a real corpus to downloaded gold, in the browser alone."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect
from sklearn.metrics import cohen_kappa_score, f1_score

from tests.support import browser
from tests.support.browser import on_screen, press
from tests.support.files import blocks, columns


@pytest.fixture
def team(installation, new_page):
    """Starts a project in a new installation, and gives its lead, two annotators and an adjudicator."""

    def start(template, path):
        lead = browser.sign_up(new_page(), installation.setup_link(), "lead")
        browser.start_project(lead, "Corpus", template, path)
        annotators = browser.invite(lead, "Invite annotators", "Annotator")
        adjudicator = browser.invite(lead, "Invite an adjudicator", "Adjudicator")
        lead.get_by_role("link", name="Overview").click()
        people = {"first": annotators, "second": annotators, "judge": adjudicator}
        return lead, *(browser.sign_up(new_page(), link, name) for name, link in people.items())

    with installation.serving():
        yield start


def text_of(rows, column):
    return " ".join(row[column] for row in rows)


def take_side(judge, label):
    press(judge, judge.locator(".option", has=judge.get_by_text(label, exact=True)).locator("kbd").inner_text())


def flat(sentences):
    return [tag for tags in sentences for tag in tags]


@pytest.mark.long
def test_parts_of_speech(team, data):
    source = data / "conllu/uzbek-ut/uz_ut-ud-test.conllu"
    sentences = columns(source.read_text("utf-8"))[:5]
    first, second, gold = ([[row[3] for row in rows] for rows in sentences] for _ in range(3))
    first[0][1], second[0][4], second[1][0], second[3][2] = "ADV", "ADJ", "PROPN", "VERB"
    gold[0][4], gold[3][2] = "ADJ", "X"  # the second annotator's side, and a tag that nobody gave
    lead, *annotators, judge = team("Parts of speech", source)

    for page, answers in zip(annotators, (first, second), strict=True):
        page.get_by_role("link", name="Annotate").click()
        keys = browser.label_keys(page)
        for rows, tags in zip(sentences, answers, strict=True):
            on_screen(page, text_of(rows, 1))
            press(page, *(keys[tag] for tag in tags), "Enter")
        browser.saved(page)

    expect(lead.get_by_text("Shared items: 5,")).to_be_visible()
    expect(browser.measure(lead, "cohen_kappa")).to_have_text(f"{cohen_kappa_score(flat(first), flat(second)):.3f}")

    judge.get_by_role("link", name="Adjudicate").click()
    for index, sides in ((0, [gold[0][1], gold[0][4]]), (1, [gold[1][0]]), (3, [])):
        on_screen(judge, text_of(sentences[index], 1))
        for label in sides:
            take_side(judge, label)
        press(judge, *([] if sides else [keys["X"]]), "Enter")
    expect(judge.get_by_text("No disputes are waiting")).to_be_visible()

    path = browser.download(lead, "CoNLL-U")
    validator = subprocess.run(
        [sys.executable, "-m", "udtools.cli", "--lang", "uz", "--level", "2", path], capture_output=True, text=True
    )
    assert validator.returncode == 0 and "PASSED" in validator.stdout + validator.stderr, validator.stderr
    expected = "".join(blocks(source.read_text("utf-8"))[:5])
    for sentence, word in ((0, 4), (3, 2)):
        row = sentences[sentence][word]
        assert row[3] != gold[sentence][word] and expected.count("\t".join(row)) == 1
        expected = expected.replace("\t".join(row), "\t".join([*row[:3], gold[sentence][word], *row[4:]]))
    assert path.read_bytes() == expected.encode()


def spans_of(tags):
    """(first word, number of words, label)"""
    starts = [at for at, tag in enumerate(tags) if tag.startswith("B-")]
    return {
        (at, 1 + next(n for n, tag in enumerate([*tags[at + 1 :], "O"]) if not tag.startswith("I-")), tags[at][2:])
        for at in starts
    }


@pytest.mark.long
def test_named_entities(team, data):
    source = data / "bio/wnut17/emerging.dev.conll"
    sentences = columns(source.read_text("utf-8"))[:5]
    first, second, gold = ([[row[1] for row in rows] for rows in sentences] for _ in range(3))
    assert gold[0][0] == "O" and gold[1][6:9] == ["B-location", "I-location", "I-location"]
    second[0][0] = "B-product"  # a span that only one marked
    second[1][8] = gold[1][8] = "O"  # a shorter boundary, which the adjudicator prefers
    lead, *annotators, judge = team("Named entities", source)

    for page, answers in zip(annotators, (first, second), strict=True):
        page.get_by_role("link", name="Annotate").click()
        keys = browser.label_keys(page)
        for rows, tags in zip(sentences, answers, strict=True):
            on_screen(page, text_of(rows, 0))
            for at, length, label in spans_of(tags):
                press(page, "Home", *["ArrowRight"] * at, *["Shift+ArrowRight"] * (length - 1), keys[label])
            press(page, "Enter")
        browser.saved(page)

    marked = [{(n, *each) for n, tags in enumerate(answers) for each in spans_of(tags)} for answers in (first, second)]
    f1 = f1_score(*([each in own for each in sorted(marked[0] | marked[1])] for own in marked))
    expect(lead.get_by_text("Shared items: 5,")).to_be_visible()
    expect(browser.measure(lead, "cohen_kappa")).to_have_text(f"{cohen_kappa_score(flat(first), flat(second)):.3f}")
    expect(browser.measure(lead, "span_f1")).to_have_text(f"{f1:.3f}")

    judge.get_by_role("link", name="Adjudicate").click()
    on_screen(judge, text_of(sentences[0], 0))
    press(judge, "0", "Enter")
    on_screen(judge, text_of(sentences[1], 0))
    expect(judge.get_by_role("heading", name="Point 1 of 1")).to_be_visible()
    press(judge, judge.locator(".option:has(mark:text-is('Redondo Beach')) kbd").inner_text(), "Enter")
    expect(judge.get_by_text("No disputes are waiting")).to_be_visible()

    expected = "".join(blocks(source.read_text("utf-8"))[:5]).replace("Blvd\tI-location", "Blvd\tO", 1)
    assert browser.download(lead, "CoNLL-2003").read_bytes() == expected.encode()
    path = browser.download(lead, "CoNLL-U")
    validator = subprocess.run(
        [sys.executable, "-m", "udtools.cli", "--lang", "en", "--level", "1", path], capture_output=True, text=True
    )
    assert validator.returncode == 0 and "PASSED" in validator.stdout + validator.stderr, validator.stderr
    assert [[row[9].removeprefix("NER=") for row in rows] for rows in columns(path.read_text("utf-8"))] == gold

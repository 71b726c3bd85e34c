"""A lead and two annotators go through the cycle in the browser."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support import browser
from tests.support.browser import on_screen, press, saved
from tests.support.files import jsonl

KEYS = {"Yomon": "1", "Oddiy": "2", "Yaxshi": "3"}
LABELS = dict(zip(KEYS, ("negative", "neutral", "positive"), strict=True))


def rows(name, count):
    words = [list(KEYS)[number % 3] for number in range(count)]
    return [
        {"text": f"{w} {name} {n}", "sentiment": LABELS[w], "explanation": "The first word tells."}
        for n, w in enumerate(words)
    ]


def shown(page):
    """The text on screen, or None once the page has come to rest."""
    found = page.wait_for_function(
        """() => document.querySelector('#rest:not([hidden])') ? {}
            : document.querySelector('#work[aria-busy=false]:not([hidden])')
              && {text: document.querySelector('.text').textContent}"""
    )
    return found.json_value().get("text")


def work(page, most=100, key=KEYS.get):
    for _item in range(most):
        if not (text := shown(page)):
            break
        press(page, key(text.split()[0]), "Enter")
    saved(page)


def practise(page):
    on_screen(page, "Yomon mashq 0")
    press(page, "3", "Enter")
    expect(page.locator(".lesson")).to_contain_text("Not quite")
    expect(page.locator(".lesson")).to_contain_text("The first word tells.")
    press(page, "Enter")
    expect(page.locator("#caption")).to_contain_text("Test")


def tab(page, *names):
    for name in names:
        page.get_by_role("link", name=name, exact=True).first.click()


@pytest.mark.long
def test_the_cycle(installation, new_page, write, tmp_path, look):
    with installation.serving():
        lead = browser.sign_up(new_page(), installation.setup_link(), "lead")
        corpus = write("corpus.jsonl", jsonl(*({"text": each["text"]} for each in rows("matn", 60))))
        browser.start_project(lead, "Reviews", "Sentiment", corpus)
        link = browser.invite(lead, "Invite annotators", "Annotator")
        ali, vali = (browser.sign_up(new_page(), link, name) for name in ("ali", "vali"))
        home = f"{installation.url}/p/reviews/"

        tab(lead, "Guidelines", "Write guidelines")
        Image.new("RGB", (300, 60), "teal").save(tmp_path / "scale.png")
        lead.get_by_label("Guidelines", exact=True).fill(
            "# Feelings\n\n| Word | Label |\n|---|---|\n| Yomon | negative |"
        )
        expect(lead.locator("#preview td").first).to_have_text("Yomon")
        lead.get_by_label("An image to add").set_input_files(tmp_path / "scale.png")
        lead.get_by_role("button", name="Save the draft").click()
        tab(lead, "Write about neutral")
        lead.get_by_label("Edge cases").fill("A plain fact is **neutral**.")
        lead.get_by_role("button", name="Save in the draft").click()
        look(lead, "draft")
        lead.get_by_role("button", name="Publish").click()
        lead.wait_for_function("() => document.querySelector('.prose img').naturalWidth === 300")

        for mode, name, count in (
            ("Practice items", "mashq", 1),
            ("A test that", "sinov", 3),
            ("Hidden checks", "matn 0", 20),
        ):
            tab(lead, "Import")
            lead.get_by_label("Files", exact=True).set_input_files(write("known.jsonl", jsonl(*rows(name, count))))
            lead.get_by_text("The files already have answers").click()
            lead.get_by_role("radio", name=mode).check()
            lead.get_by_role("button", name="Preview").click()
            lead.get_by_role("button", name="Import with known answers").click()
            expect(lead.get_by_text(f"Stored: {count},")).to_be_visible()
        tab(lead, "Quality control", "Training and checks")
        lead.get_by_label("Annotators practise").check()
        lead.get_by_label("Share of hidden checks").fill("0.5")
        lead.get_by_role("button", name="Save").first.click()
        look(lead, "training")
        tab(lead, "Rules")
        lead.get_by_label("Label", exact=True).fill("neutral")
        lead.get_by_label("Labels, with commas").fill("positive")
        lead.get_by_role("button", name="Add the rule").click()
        tab(lead, "Pilot")
        lead.get_by_label("Items", exact=True).fill("9")
        lead.get_by_role("button", name="Start a round").click()

        for page in (ali, vali):
            page.goto(home)
            tab(page, "Annotate")
            practise(page)
        editor = ali.url
        press(ali, "2")
        expect(ali.locator(".described")).to_contain_text("A plain fact is neutral.")
        look(ali, "note")
        work(ali)
        expect(ali.get_by_text("You have finished the pilot round")).to_be_visible()
        work(vali, key=lambda word: "2")
        expect(vali.get_by_text("You did not pass")).to_be_visible()
        tab(lead, "Team", "vali")
        lead.get_by_role("button", name="Order retraining").click()
        vali.reload()
        practise(vali)
        work(vali, 3)
        expect(vali.get_by_text("You passed the test with 100%.")).to_be_visible()
        press(vali, "Shift+F")
        vali.keyboard.type("Is a plain fact neutral?\n")
        expect(vali.get_by_text("Flagged.")).to_be_visible()
        work(vali, key=lambda word: "1" if word == "Yomon" else "3")
        tab(lead, "Quality control", "Pilot")
        expect(lead.get_by_text("vali 9/9")).to_be_visible()
        expect(lead.get_by_text("Below the threshold")).to_be_visible()
        expect(lead.get_by_role("link", name="neutral / positive")).to_be_visible()
        look(lead, "pilot")

        tab(lead, "Difficult cases")
        expect(lead.get_by_text("neutral in sentiment needs").first).to_be_visible()
        lead.get_by_label("Comment or outcome").fill("Oddiy is neutral.")
        lead.get_by_label("Add the outcome").check()
        look(lead, "cases")
        lead.get_by_role("button", name="Resolve").click()
        tab(lead, "Guidelines", "Go on with the draft")
        lead.get_by_role("button", name="Publish").click()
        tab(lead, "Quality control", "Pilot")
        lead.get_by_role("button", name="Start a round").click()
        for page in (ali, vali):
            page.reload()
            tab(page, "See what is new")
            expect(page.locator("ins")).to_contain_text("Oddiy is neutral.")
            look(page, "changes")
            page.get_by_role("button", name="I have read the changes").click()
            tab(page, "Annotate")
            work(page)
        lead.reload()
        expect(lead.get_by_text("Passes")).to_be_visible()
        lead.get_by_role("button", name="Open the main phase").click()

        tab(lead, "Settings", "Change the task")
        lead.get_by_text("Partial overlap").click()
        lead.get_by_label("Most items for one person").fill("24")
        lead.get_by_role("button", name="Save").click()
        ali.goto(editor)
        work(ali)
        ali.goto(f"{home}work/")
        expect(ali.locator("tbody tr")).to_have_count(4 + 9 + 9 + 24)
        ali.goto(editor)
        vali.goto(editor)
        work(vali, key=lambda word: "1" if word == "Yaxshi" else "3")
        tab(vali, "See your figures")
        look(vali, "own")
        tab(lead, "Overview")
        expect(lead.locator(".alert", has_text="vali is paused")).to_be_visible()
        look(lead, "alerts")
        lead.locator(".alert", has_text="vali is paused").get_by_role("link").click()
        expect(lead.get_by_text("Commonest confusions")).to_be_visible()
        look(lead, "person")
        tab(lead, "Team")
        look(lead, "team")
        vali.get_by_role("button", name="Retrain now").click()
        practise(vali)

        tab(lead, "Rules")
        lead.get_by_role("button", name="Run the rules").click()
        expect(lead.get_by_text("checked,")).to_be_visible()
        look(lead, "rules")
        tab(lead, "Guidelines", "Compare versions, or send work back")
        lead.get_by_role("checkbox", name="neutral").check()
        lead.get_by_role("button", name="Send back").click()
        expect(lead.get_by_text("Items sent back:")).to_be_visible()
        look(lead, "effect")
        ali.reload()
        expect(ali.get_by_text("The guidelines on neutral have changed.")).to_be_visible()


def test_a_refused_final_answer_is_not_sent_again_for_ever(desk):
    made = desk("sentiment", ["Bir", "Ikki", "Uch", "Tort"])
    page = made.open()
    press(page, "1", "Enter")
    [first] = made.submitted()
    press(page, "[")
    on_screen(page, "Bir")
    thread = made.api.post(f"assignments/{first['id']}/flag/", json={"text": "Why?"}).json()["id"]
    assert made.api.post(f"{made.path}threads/{thread}/", json={"step": "reveal"}).ok  # in another tab
    press(page, "2", "Enter")
    expect(page.locator("#problem")).to_contain_text("is final")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    on_screen(page, "Ikki")
    saved(page)

"""An administrator lets a colleague in, who takes a spreadsheet to gold by the buttons that the pages offer."""

from datetime import date

import pytest
from openpyxl import Workbook, load_workbook
from playwright.sync_api import expect

from tests.support import browser
from tests.support.browser import PASSWORD, on_screen, press

REVIEWS = ["The bread was warm. We stayed two hours.", "It came a week late."]


def spreadsheet(path):
    book = Workbook()
    for row in (["Customer reviews"], [], ["No.", "Date", "Review text"]):
        book.active.append(row)
    for number, text in enumerate(REVIEWS, 1):
        book.active.append([number, date(2026, 10, number), text])
    book.save(path)
    return path


@pytest.mark.long
def test_from_a_spreadsheet_to_gold(site, new_page, tmp_path):
    administrator, lead = new_page(storage_state=site.signed_in), new_page()
    administrator.goto(site.url)
    administrator.get_by_role("link", name="Administration").click()
    administrator.get_by_role("link", name="Accounts").click()
    administrator.get_by_label("Username").fill("nodira")
    press(administrator, "Enter")
    lead.goto(administrator.get_by_label("Link").input_value())
    for field in lead.locator("[type=password]").all():
        field.fill(PASSWORD)
    press(lead, "Enter")

    lead.get_by_role("link", name="New project").click()
    lead.get_by_label("Name", exact=True).fill("Shop reviews")
    lead.get_by_role("radio", name="Sentiment").check()
    lead.get_by_role("button", name="Create project").click()
    lead.get_by_label("Files", exact=True).set_input_files(spreadsheet(tmp_path / "Reviews.xlsx"))
    lead.get_by_role("button", name="Preview").click()
    expect(lead.get_by_role("heading", name="Which column holds the text?")).to_be_focused()
    lead.get_by_role("button", name="Review text").click()
    lead.get_by_role("button", name="Import as text to annotate").click()
    lead.get_by_role("link", name="Next: invite people").click()
    link = browser.invite(lead, "Invite annotators", "Annotator")
    lead.get_by_role("link", name="Next: follow the work").click()
    expect(lead.locator("#next")).to_contain_text("wait for people to join")

    for name, keys in (("aziz", "31"), ("malika", "32")):
        page = browser.sign_up(new_page(), link, name)
        page.get_by_role("link", name="Annotate").click()
        for text, key in zip(REVIEWS, keys, strict=True):
            on_screen(page, text)
            press(page, key, "Enter")
        browser.saved(page)

    expect(lead.locator("#next")).to_have_text("Settle 1 disputed item")
    lead.get_by_role("link", name="Adjudicate").click()
    on_screen(lead, REVIEWS[1])
    press(lead, lead.locator(".option", has_text="negative").locator("kbd").inner_text(), "Enter")
    browser.saved(lead)
    lead.get_by_role("link", name="Go to the project").click()
    lead.get_by_role("link", name="Export the gold").click()
    lead.get_by_role("button", name="Export").click()
    with lead.expect_download() as started:
        lead.get_by_role("link", name="Download").click()
    with started.value.path().open("rb") as file:
        header, *rows = load_workbook(file).active.values
    found = [dict(zip(header, row, strict=True)) for row in rows]
    assert [(row["text"], row["sentiment"]) for row in found] == [(REVIEWS[0], "positive"), (REVIEWS[1], "negative")]

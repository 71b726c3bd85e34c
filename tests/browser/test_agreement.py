import pytest
from playwright.sync_api import expect

from tests.support.files import span


@pytest.mark.long
def test_from_a_filtered_figure_to_the_dispute_behind_it(desk):
    made = desk("ner", ["Amir Temur keldi", "Xiva go‘zal"])
    for name, label in (("a", "PER"), ("b", "ORG"), ("c", "PER")):
        records = [{"text": "Amir Temur keldi", "entities": [span(0, 10, label)]}]
        made.load([*records, {"text": "Xiva go‘zal", "entities": [span(0, 4, "LOC")]}], annotator=name)
    page, figure = made.page, made.page.locator("[data-measure=span_f1] strong")
    page.goto(made.home)
    page.get_by_role("link", name="Agreement", exact=True).click()
    expect(figure).to_have_text("0.667", timeout=30_000)
    page.get_by_text("Filter by annotator").click()
    for name in "ab":
        page.get_by_label(name, exact=True).check()
    page.get_by_role("button", name="Apply").click()
    expect(figure).to_have_text("0.500", timeout=30_000)
    with page.expect_download() as download:
        page.get_by_role("link", name="Markdown").click()
    assert "limited to: a, b" in download.value.path().read_text()
    page.get_by_role("link", name="PER / ORG").click()
    expect(page.locator("mark")).to_have_text("Amir Temur")
    page.get_by_role("link", name="Adjudicate").click()
    expect(page.locator(".option").first).to_contain_text("PER")

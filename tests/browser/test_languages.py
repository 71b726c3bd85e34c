from playwright.sync_api import expect

from hakam.locale import catalogues


def said(text):
    return catalogues.compiled("ar")[0].gettext(text)


def test_choosing_arabic_at_the_door_and_annotating_in_it(site, desk, new_page, look):
    door = new_page()
    door.goto(f"{site.url}/sign-in/")
    door.get_by_role("button", name="العربية").click()
    expect(door.locator("html")).to_have_attribute("dir", "rtl")
    expect(door.get_by_role("heading", level=1)).to_have_text(said("Sign in"))
    expect(door.get_by_role("button", name="English")).to_be_visible()
    look(door, "sign-in-arabic")

    made = desk("pos", ["Amir Temur keldi"], locale="ar-EG")
    page = made.open()
    expect(page.locator("#status")).to_have_text(said("Saved"))
    first, second = (page.locator(".word").nth(at).bounding_box()["x"] for at in (0, 1))
    assert first < second, "the text keeps its own direction"
    look(page, "editor-arabic")

"""WCAG 2.2 AA on every page: axe-core in both themes, reflow at 360 px, the keyboard, and announcements."""

import re
from urllib.parse import urlsplit

import pytest
from django.urls import URLResolver, get_resolver, resolve
from playwright.sync_api import expect

from tests.support import axe, browser, showroom
from tests.support.browser import press

# These answer with a file, a redirect or a part of a page. So does the API, apart from its reference.
NOT_PAGES = """
    translations health ready download image agreement-file jobs oidc oidc-return sign-out language revoke-token
    demo delete-project add-member set-roles invite withdraw-invitation undo-batch use-item dismiss-alert case unflag
    score-ranking retry-job cancel-job
""".split()  # noqa: SIM905
AT_REST = """() => !document.querySelector('main progress:not(#background *), #work[aria-busy=true]')
    && (!document.querySelector('#work, #swagger-ui') || document.querySelector('.layer, .opblock'))"""


def views(resolver=None):
    """URL name -> view. Some views have a second URL, which names the layer or version that they show."""
    found = {}
    for each in (resolver or get_resolver()).url_patterns:
        found |= views(each) if isinstance(each, URLResolver) else {each.name: each.callback}
    return found


@pytest.mark.long
def test_every_page(installation, new_page):
    faults, seen, menus = {}, set(), {()}

    def check(page, path=None, status=200):
        if path:
            assert page.goto(installation.url + path).status == status, path
        page.wait_for_function(AT_REST)
        page.evaluate(
            """() => { document.querySelectorAll('details').forEach(each => each.open = true);
                document.addEventListener('htmx:beforeSwap', event => event.preventDefault()); }"""
        )
        refusals = page.locator(".notice.error:visible").all_inner_texts()  # they would stand in place of the data
        menu = tuple(page.locator("#menu a").all_text_contents())
        without = ["#menu"] * (menu in menus)  # a third of the time would go on checking it again
        menus.add(menu)
        if found := refusals + axe.at_both_widths(page, without):
            faults[page.url] = found
        if status == 200:
            seen.add(resolve(urlsplit(page.url).path).func)

    with installation.serving():
        lead, guest = new_page(viewport={"width": 1280, "height": 1400}), new_page()
        check(lead, urlsplit(installation.setup_link()).path)
        check(browser.sign_up(lead, installation.setup_link(), "lead"))
        lead.get_by_role("button", name="Look around in a demo").click()
        lead.get_by_role("link", name="Demo: Uzbek names").wait_for()
        api = installation.api("lead")
        invitation = api.post("projects/demo-names/invitations/", json={"role": "annotator"}).json()["link"]
        for path in [*showroom.furnish(api), "/", "/new/", "/new/potato/", "/api/v1/docs/", "/account/"]:
            check(lead, path)
        with lead.expect_navigation():
            lead.get_by_role("button", name="Make a token").click()
        check(lead)
        for path in ("", "log/", "accounts/1/", "accounts/"):
            check(lead, f"/administration/{path}")
        lead.get_by_label("Username").fill("nodira")
        lead.get_by_role("button", name="Add the account").click()
        password_link = lead.get_by_label("Link").input_value()

        for path in ("/sign-in/", "/sign-in/forgotten/", urlsplit(password_link).path, urlsplit(invitation).path):
            check(guest, path)
        check(browser.sign_up(guest, invitation, "aziz"))
        check(guest, "/p/demo-names/people/", 403)
        check(guest, "/p/nowhere/", 404)
        guest.context.clear_cookies(name="csrftoken")
        with guest.expect_navigation():
            guest.get_by_role("button", name="Sign out").click()
        expect(guest.get_by_role("heading")).to_have_text("This page had expired")
        check(guest, status=403)

    assert not faults, "\n".join(f"{url}\n  {each}" for url, found in faults.items() for each in found)
    unseen = {name for name, view in views().items() if view not in seen}
    assert {name for name in unseen if not name.startswith("api-")} == set(NOT_PAGES), "each page needs a visit"


@pytest.mark.long
def test_the_menu_by_keyboard_on_a_phone(desk):
    made = desk("sentiment", ["Bir"], viewport={"width": 360, "height": 640})
    page = made.page
    page.goto(f"{made.home}settings/")
    press(page, "Tab")
    expect(page.get_by_role("link", name="Go to the content")).to_be_in_viewport(ratio=1)
    press(page, "Enter", "Tab")
    expect(page.locator("main :focus")).to_have_count(1)
    menu, people = page.get_by_role("button", name="Menu"), page.get_by_role("link", name="People", exact=True)
    expect(people).to_be_hidden()
    menu.press("Enter")
    assert not axe.violations(page)
    press(page, "Tab", "Escape")
    expect(menu).to_be_focused()
    press(page, "Enter", *["Tab"] * (page.locator("#menu a").count() + 1))
    expect(people).to_be_hidden()
    menu.press("Enter")
    people.press("Enter")
    expect(menu).to_contain_text("People")


@pytest.mark.long
def test_changes_are_announced(desk):
    made = desk("sentiment", ["Bir"], permissions=["clipboard-read", "clipboard-write"])
    page, news = made.page, made.page.locator("[aria-live=polite]#news")
    page.goto(made.home)
    made.load([{"text": "Bir", "sentiment": "neutral"}], mode="gold")
    expect(news).to_have_text("Now gold: 1. Disputed: 0.")
    page.route("**/?seen=*", lambda route: route.abort())
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")

    page.goto(f"{made.home}people/")
    link = browser.invite(page, "Invite annotators", "Annotator")
    page.wait_for_load_state()
    page.get_by_role("button", name="Copy").click()
    expect(news).to_have_text("Copied")
    assert page.evaluate("() => navigator.clipboard.readText()") == link

    page.goto(f"{made.home}settings/")
    page.get_by_label("Language of the texts").fill("Uzbek")
    press(page, "Enter")
    expect(page.locator(":focus")).to_have_accessible_description(re.compile("Give a language code"))
    page.get_by_label("Language of the texts").fill("uz")
    press(page, "Enter")
    expect(page.locator(":focus")).to_have_text("Saved.")

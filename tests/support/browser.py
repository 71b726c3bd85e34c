"""What people do in the browser, in the words of the pages."""

from playwright.sync_api import expect

PASSWORD = "correct horse battery"


def sign_up(page, link, name):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    return page


def start_project(lead, name, template, path):
    """The guided flow, as far as the page for inviting people."""
    lead.get_by_role("link", name="New project").click()
    lead.get_by_label("Name", exact=True).fill(name)
    lead.get_by_role("radio", name=template).check()
    lead.get_by_role("button", name="Create project").click()
    lead.get_by_label("Files", exact=True).set_input_files(path)
    lead.get_by_role("button", name="Preview").click()
    lead.get_by_role("button", name="Import as text to annotate").click()
    lead.get_by_role("link", name="Next: invite people").click()


def invite(lead, button, role):
    lead.get_by_role("button", name=button).click()
    return lead.get_by_role("textbox", name=role, exact=True).input_value()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def label_keys(page):
    """Label -> the physical key shown on its button."""
    page.wait_for_selector(".layer")
    shown = page.eval_on_selector_all(
        ".palette button:not(.clear)", "all => all.map(b => [b.firstChild.data, b.lastChild.textContent])"
    )
    return {label: key.lower() for label, key in shown}


def on_screen(page, words):
    """Wait until an item with these words takes input."""
    page.wait_for_function(
        """words => document.querySelector('#work[aria-busy=false]:not([hidden])')
            && [...document.querySelectorAll('.form, .text:not(.sentence)')]
                .map(e => e.textContent).join(' ') === words""",
        arg=words,
    )


def saved(page):
    expect(page.locator("#status")).to_have_text("Saved")


def measure(lead, name):
    return lead.locator(f"[data-measure={name}] strong")


def download(lead, format_title):
    lead.get_by_role("link", name="Export", exact=True).click()
    lead.get_by_role("radio", name=format_title, exact=True).check()
    lead.get_by_role("button", name="Export").click()
    with lead.expect_download() as started:
        lead.get_by_role("link", name="Download").click()
    return started.value.path()

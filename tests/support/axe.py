"""Checks a page against WCAG 2.2 AA and axe-core's best practices."""

from axe_playwright_python.base import AXE_SCRIPT

TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
# Only these can differ between the themes.
COLOUR_RULES = ["color-contrast", "link-in-text-block"]

_RUN = """async runOnly => {
    const {violations} = await axe.run({runOnly, resultTypes: ['violations'], preload: false});
    return violations.flatMap(({id, nodes}) =>
        nodes.slice(0, 5).map(node => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`));
}"""


def violations(page):
    """What axe-core finds in the page as it stands, in the light and the dark theme. It leaves the light one on."""
    if not page.evaluate("() => 'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    page.emulate_media(color_scheme="dark")
    dark = page.evaluate(_RUN, {"type": "rule", "values": COLOUR_RULES})
    page.emulate_media(color_scheme="light")
    return page.evaluate(_RUN, {"type": "tag", "values": TAGS}) + [f"(dark) {each}" for each in dark]

"""Checks a page against WCAG 2.2 AA and axe-core's best practices."""

from axe_playwright_python.base import AXE_SCRIPT

EVERYTHING = {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]}
# Only these rules can differ between the themes, and between widths.
COLOURS = {"type": "rule", "values": ["color-contrast", "link-in-text-block"]}
SIZES = {"type": "rule", "values": ["target-size", "scrollable-region-focusable"]}

_RUN = r"""async ([runOnly, exclude]) => {
    const options = {runOnly, resultTypes: ['violations'], preload: false, selectors: false};
    const {violations} = await axe.run({exclude}, options);
    return violations.flatMap(({id, nodes}) =>
        nodes.slice(0, 5).map(node => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`.replace(/\s+/g, ' ')));
}"""


def _run(page, rules, without):
    if not page.evaluate("() => 'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    return page.evaluate(_RUN, [rules, list(without)])


def violations(page, without=()):
    """What axe-core finds in the page as it stands, in the light and the dark theme. It leaves the light one on.

    `without` are the selectors of parts that have been checked on another page.
    """
    page.emulate_media(color_scheme="dark")
    dark = _run(page, COLOURS, without)
    page.emulate_media(color_scheme="light")
    return _run(page, EVERYTHING, without) + [f"(dark) {each}" for each in dark]


def on_a_phone(page):
    """What is wrong at 360 px alone, such as a page that scrolls sideways."""
    size = page.viewport_size
    page.set_viewport_size({"width": 360, "height": 2000})  # a sticky bar then covers nothing
    excess = page.evaluate(
        "() => new Promise(requestAnimationFrame).then(() => document.documentElement.scrollWidth - innerWidth)"
    )
    found = _run(page, SIZES, ()) + [f"{excess} px too wide"] * (excess > 0)
    page.set_viewport_size(size)
    return [f"(360 px) {each}" for each in found]

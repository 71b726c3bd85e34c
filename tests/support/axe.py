"""Checks a page against WCAG 2.2 AA and axe-core's best practices."""

from axe_playwright_python.base import AXE_SCRIPT

EVERYTHING = {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]}
# Only these rules can differ between the themes, and between widths.
COLOURS = ["color-contrast", "link-in-text-block"]
SIZES = ["target-size", "scrollable-region-focusable"]

_RUN = r"""async ([runOnly, exclude]) => {
    const options = {runOnly, resultTypes: ['violations'], preload: false, selectors: false};
    const {violations} = await axe.run({exclude}, options);
    return violations.flatMap(({id, nodes}) =>
        nodes.slice(0, 5).map(node => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`.replace(/\s+/g, ' ')));
}"""


def _run(page, rules, without=()):
    if not page.evaluate("() => 'axe' in window"):
        page.evaluate(AXE_SCRIPT)
        page.add_init_script(AXE_SCRIPT)  # for the pages that follow: sending it takes longer than running it
    return page.evaluate(_RUN, [rules, list(without)])


def _in_the_dark(page, rules):
    page.emulate_media(color_scheme="dark")
    found = _run(page, {"type": "rule", "values": rules})
    page.emulate_media(color_scheme="light")
    return found


def violations(page):
    """What axe-core finds in the page as it stands, in the light and the dark theme. It leaves the light one on."""
    return [f"(dark) {each}" for each in _in_the_dark(page, COLOURS)] + _run(page, EVERYTHING)


def at_both_widths(page, without=()):
    """The same, but with the dark theme at 360 px, where the page must not scroll sideways either.

    `without` are the selectors of parts that have been checked on another page.
    """
    found, size = _run(page, EVERYTHING, without), page.viewport_size
    page.set_viewport_size({"width": 360, "height": 2000})  # so tall that a sticky bar covers nothing
    excess = page.evaluate(
        "() => new Promise(requestAnimationFrame).then(() => document.documentElement.scrollWidth - innerWidth)"
    )
    narrow = _in_the_dark(page, COLOURS + SIZES) + [f"{excess} px too wide"] * (excess > 0)
    page.set_viewport_size(size)
    return found + [f"(dark, 360 px) {each}" for each in narrow]

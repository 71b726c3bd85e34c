"""What an annotator waits for in Chromium: the JavaScript as it is sent, and the next item after the key."""

import os
import shutil
from collections.abc import Iterator
from time import monotonic, sleep

from playwright.sync_api import Page, sync_playwright

from benchmarks import corpora
from tests.support.browser import press, sign_up
from tests.support.desk import Desk
from tests.support.installation import Installation
from tests.support.services import until

ITEMS = 6  # timed at each delay
PACE = 0.3  # seconds from one answer to the next
DELAYS = (0, 200)  # milliseconds added to each request
DOCUMENT = 130  # sentences, or about 2,000 words

SCRIPT_BYTES = """() => performance.getEntriesByType('resource')
    .filter(({name}) => new URL(name).pathname.endsWith('.js')).reduce((sum, each) => sum + each.encodedBodySize, 0)"""
# From the last key that is pressed until the frame with another item in it has been drawn.
WATCH = """() => {
    const old = document.querySelector('.layer');
    let pressed;
    onkeydown = event => { pressed = event.timeStamp; };
    window.waited = new Promise(resolve => new MutationObserver((_changes, observer) => {
        if (old.isConnected) return;
        observer.disconnect();
        const finish = () => resolve(performance.now() - pressed);
        requestAnimationFrame(() => scheduler.postTask(finish, {priority: 'user-blocking'}));
    }).observe(document.querySelector('#sheet'), {childList: true}));
}"""


def _editors(hakam: Installation, page: Page) -> Iterator[tuple[str, str, list[str]]]:
    """Each editor's name and address, and the keys that answer an item."""
    count = ITEMS * len(DELAYS) + 2
    texts = [" ".join(form for form, _tag in each.words) + "." for each in corpora.sentences(DOCUMENT + count)]

    def project(template: str, records: list[str]) -> Desk:
        return Desk(hakam, lambda **_options: page, template, records)

    yield "sentiment", project("sentiment", texts[:count]).url, ["1", "Enter"]
    yield "NER", project("ner", texts[:count]).url, ["p", "Enter"]
    trees = project("treebank", [])
    trees.load(corpora.file(hakam.folder / "a.conllu", count), mode="suggestions")
    trees.api.patch(trees.task_path, json={"suggestions": "imported"})
    yield "treebank", trees.url, ["Alt+a", "Enter"]
    documents = [" ".join(texts[start : start + DOCUMENT]) for start in range(count)]
    yield "coreference", project("coreference", documents).url, ["n", "Enter"]
    yield "best-worst", project("bws", texts[:count]).url, ["1", "w"]
    disputes = project("sentiment", [])
    for label in ("negative", "positive"):
        disputes.load([{"text": text, "sentiment": label} for text in texts[:count]], annotator=label)
    until(lambda: disputes.api.get(f"{disputes.path}status/").json()["disputed"] == count)
    yield "adjudication", f"{disputes.home}adjudicate/", ["1", "Enter"]


def _waits(page: Page, keys: list[str]) -> Iterator[float]:
    due = monotonic()
    for _item in range(ITEMS):
        page.evaluate(WATCH)
        press(page, *keys[:-1])
        sleep(max(0, due - monotonic()))
        due = monotonic() + PACE
        press(page, keys[-1])
        yield page.evaluate("() => Promise.race([waited, new Promise((_, fail) => setTimeout(fail, 20000))])")


def measure(hakam: Installation) -> Iterator[tuple[str, float, str, float]]:
    """Rows of title, value, unit and target. A time is the slowest of `ITEMS`."""
    names = [os.environ.get("HAKAM_TEST_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    with hakam.serving(), sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        page = playwright.chromium.launch(executable_path=path, args=quiet).new_page()
        sign_up(page, hakam.setup_link(), "ali")
        hakam.signed_in, hakam.client = None, hakam.api("ali")
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")

        def delay(latency: int) -> None:
            unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
            network.send("Network.emulateNetworkConditions", unlimited | {"latency": latency})

        for name, address, keys in list(_editors(hakam, page)):
            delay(0)
            with page.expect_response(lambda response: "after" in (response.request.post_data or "")):
                page.goto(address)
            yield f"Browser: JavaScript for {name}", page.evaluate(SCRIPT_BYTES) / 1000, "kB", 70
            for latency in DELAYS:
                delay(latency)
                yield f"Browser: next item in {name}, {latency} ms of delay", max(_waits(page, keys)), "ms", 50
                page.wait_for_selector("#status[data-state=saved]")

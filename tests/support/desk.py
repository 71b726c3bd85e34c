from itertools import count
from pathlib import Path

from tests.support.browser import saved
from tests.support.files import jsonl

numbers = count()


class Desk:
    """A project in which one person has every role."""

    def __init__(self, site, new_page, template, texts, layers=(), **options):
        self.api, slug = site.client, f"p{next(numbers)}"
        self.path, self.home = f"projects/{slug}/", f"{site.url}/p/{slug}/"
        [task] = self.api.post("projects/", json={"slug": slug, "template": template}).json()["tasks"]
        self.task_path = f"{self.path}tasks/{task['id']}/"
        self.layer_path = f"{self.path}layers/{task['layers'][0]['id']}/"
        for layer in layers:
            assert self.api.post(f"{self.path}layers/", json={"task": template, **layer}).ok
        self.api.post(f"{self.path}members/", json={"name": "ali", "role": "annotator"})
        self.load([{"text": text} if isinstance(text, str) else text for text in texts])
        self.url = f"{self.home}annotate/{task['id']}/"
        self.page = new_page(storage_state=site.signed_in, **options)

    def load(self, records, **options):
        """Records, a path, or the text of a CoNLL-U file."""
        if isinstance(records, Path):
            file = (records.name, records.read_bytes())
        else:
            file = ("a.conllu", records) if isinstance(records, str) else ("a.jsonl", jsonl(*records))
        started = self.api.post(f"{self.path}imports/", options, files={"file": file})
        assert self.api.finished(f"{self.path}imports/{started.json()['id']}/")["state"] == "done"

    def open(self):
        self.page.goto(self.url)
        self.page.wait_for_selector(".layer")
        return self.page

    def submitted(self):
        saved(self.page)
        return self.api.get(f"{self.path}assignments/").json()[::-1]

    def answers(self, layer):
        return [each["answer"][layer] for each in self.submitted()]

    def box(self, word):
        return self.page.evaluate(
            """word => { const node = document.querySelector('.text').firstChild, range = new Range();
                const at = node.data.indexOf(word); range.setStart(node, at); range.setEnd(node, at + word.length);
                return range.getBoundingClientRect().toJSON(); }""",
            word,
        )

    def drag(self, word, start=0.0, end=1.0):
        box, mouse = self.box(word), self.page.mouse
        mouse.move(box["left"] + 1 + start * box["width"], box["top"] + 10)
        mouse.down()
        mouse.move(box["left"] - 1 + end * box["width"], box["top"] + 10, steps=3)
        mouse.up()

"""Small projects to look around in. Their text and labels are model-made, and their annotators simulated."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.db import transaction

from hakam_projects.accounts.models import User
from hakam_projects.database import pack
from hakam_projects.exchange import importing
from hakam_projects.exchange.options import Mode, Options
from hakam_projects.guidelines import versions
from hakam_projects.projects import members, presets
from hakam_projects.projects.models import Project, Role
from hakam_projects.quality import agreement, progress

Record = dict[str, Any]

# Each simulated annotator answers this share of the items, which leaves some for whoever is looking around.
ANNOTATORS = {"simulated-1": 0.85, "simulated-2": 0.7}
_CONFUSED = {
    "NOUN": "ADJ", "ADJ": "NOUN", "PROPN": "NOUN", "ADV": "ADJ", "AUX": "VERB", "DET": "PRON", "ADP": "ADV",
    "LOC": "ORG", "ORG": "LOC", "MISC": "ORG", "PER": "MISC",
    "positive": "neutral", "negative": "neutral", "neutral": "positive",
}  # fmt: skip


def _slip(label: str, chance: float, dice: random.Random) -> str:
    return _CONFUSED.get(label, label) if dice.random() < chance else label


def _tagged(line: str, dice: random.Random) -> Record:
    """From `word/TAG word/TAG`."""
    forms, tags = zip(*(pair.rsplit("/", 1) for pair in line.split()), strict=True)
    text = re.sub(r" (?=[.,?!])", "", " ".join(forms))
    return {"text": text, "tokens": forms, "upos": [_slip(tag, 0.09, dice) for tag in tags]}


def _bracketed(line: str, dice: random.Random) -> Record:
    """From `text with [some words|LABEL] in it`. A simulated person may miss a name, or its first word."""
    text, spans = "", []
    for plain, name, label in re.findall(r"([^\[]*)(?:\[([^|]+)\|(\w+)\])?", line):
        start, text = len(text + plain), text + plain + name
        if name and dice.random() > 0.06:
            start += name.find(" ") + 1 if dice.random() < 0.2 else 0
            spans.append({"start": start, "end": len(text), "label": _slip(label, 0.07, dice)})
    return {"text": text, "entities": spans}


def _labelled(line: str, dice: random.Random) -> Record:
    """From `label text`."""
    label, text = line.split(" ", 1)
    return {"text": text, "sentiment": _slip(label, 0.14, dice)}


@dataclass(frozen=True)
class _Demo:
    slug: str
    name: str
    language: str
    template: str
    layer: str
    parse: Callable[[str, random.Random], Record]


_DEMOS = [
    _Demo("demo-sentiment", "Demo: English reviews", "en", "sentiment", "sentiment", _labelled),
    _Demo("demo-names", "Demo: Uzbek names", "uz", "ner", "entities", _bracketed),
    _Demo("demo-pos", "Demo: Uzbek parts of speech", "uz", "pos", "upos", _tagged),
]


def create(people: list[User]) -> list[Project]:
    """The demo projects, in which `people` get every role. Ones that exist are kept as they are."""
    projects = []
    for demo in _DEMOS:
        with transaction.atomic():
            # A real project may have taken the short name, and must not gain members.
            project = Project.objects.filter(
                name=demo.name, deleted=False, origins__file=_file(demo)
            ).first() or _build(demo)
            for user in people:
                members.set_roles(members.of(project, user), set(Role))
        progress.refresh(project)
        agreement.measure(project)
        projects.append(project)
    return projects


def _file(demo: _Demo) -> str:
    return f"{demo.slug}.jsonl"


def _build(demo: _Demo) -> Project:
    texts = files("hakam_projects.workspace") / "demo_texts"
    project = presets.create_project(
        demo.template, lead=None, name=demo.name, slug=presets.free_slug(demo.slug), language=demo.language
    )
    versions.publish(project, (texts / f"{demo.slug}.md").read_text("utf-8"), None)
    lines = (texts / f"{demo.slug}.txt").read_text("utf-8").splitlines()
    with TemporaryDirectory() as folder:
        path = Path(folder) / _file(demo)
        for name, share in ANNOTATORS.items():
            dice = random.Random(demo.slug + name)
            records = [demo.parse(line, dice) for line in lines]
            for record in records[round(share * len(lines)) :]:
                del record[demo.layer]
            path.write_text("\n".join(map(pack, records)), "utf-8")
            importing.run(project, [(path, path.name)], Options(Mode.ANNOTATOR, name, licence="Apache-2.0"))
    return project

"""The templates that a project starts from."""

from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext
from django.utils.translation import gettext_noop as _

from hakam_projects.accounts.models import User
from hakam_projects.projects import labels, members
from hakam_projects.projects.models import Project, Role, Task


@dataclass(frozen=True)
class LayerPreset:
    name: str
    kind: str
    labels: list[tuple[str, str, str]]  # name, key, description
    options: list[str] = field(default_factory=list)
    colours: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Preset:
    title: str
    summary: str
    size: Task.Size
    layers: list[LayerPreset]


_SENTIMENT = [
    ("negative", "1", _("The writer is displeased")),
    ("neutral", "2", _("No opinion, or an even mix")),
    ("positive", "3", _("The writer is pleased")),
]
_ENTITIES = [
    ("PER", "p", _("Person")),
    ("LOC", "l", _("Place")),
    ("ORG", "o", _("Organisation")),
    ("MISC", "m", _("Any other name")),
]
_UPOS = [
    ("NOUN", "n", _("Noun")),
    ("PROPN", "p", _("Proper noun")),
    ("VERB", "v", _("Verb")),
    ("AUX", "u", _("Auxiliary")),
    ("ADJ", "j", _("Adjective")),
    ("ADV", "r", _("Adverb")),
    ("PRON", "o", _("Pronoun")),
    ("DET", "d", _("Determiner")),
    ("NUM", "m", _("Numeral")),
    ("ADP", "a", _("Adposition")),
    ("CCONJ", "c", _("Coordinating conjunction")),
    ("SCONJ", "s", _("Subordinating conjunction")),
    ("PART", "t", _("Particle")),
    ("INTJ", "i", _("Interjection")),
    ("SYM", "y", _("Symbol")),
    ("X", "x", _("Other")),
    ("PUNCT", ".", _("Punctuation")),
]

PRESETS = {
    "sentiment": Preset(
        _("Sentiment"),
        _("One label for each row, line or document: negative, neutral or positive."),
        Task.Size.DOCUMENT,
        [LayerPreset("sentiment", "label", _SENTIMENT, colours={"negative": "#d64545", "neutral": "#7d7d7d"})],
    ),
    "ner": Preset(
        _("Named entities"),
        _("Mark people, places, organisations and other names in each sentence."),
        Task.Size.SENTENCE,
        [LayerPreset("entities", "spans", _ENTITIES, ["nested"])],
    ),
    "pos": Preset(
        _("Parts of speech"),
        _("Give each word one of the 17 Universal Dependencies tags."),
        Task.Size.SENTENCE,
        [LayerPreset("upos", "tags", _UPOS)],
    ),
}


def free_slug(name: str) -> str:
    stem = slugify(name)[:50].strip("-") or "project"
    taken = set(Project.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    return next(slug for slug in [stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 2))] if slug not in taken)


@transaction.atomic
def create_project(template: str, *, lead: User | None, overlap: int = 2, **details: Any) -> Project:
    """`details` are the project's name, slug and language. A name or a slug is enough."""
    preset = PRESETS[template]
    project = Project(**details)
    project.name = project.name or project.slug
    project.slug = project.slug or free_slug(project.name)
    project.full_clean()
    project.save()
    task = Task(project=project, name=template, size=preset.size, overlap=overlap, synced=True)
    task.full_clean()
    task.save()
    for layer in preset.layers:
        given = [
            {"name": name, "key": key, "description": gettext(description), "colour": layer.colours.get(name)}
            for name, key, description in layer.labels
        ]
        task.layers.create(
            project=project, name=layer.name, kind=layer.kind, labels=labels.tidy(given), options=layer.options
        )
    if lead:
        members.set_roles(members.of(project, lead), {Role.LEAD})
    return project

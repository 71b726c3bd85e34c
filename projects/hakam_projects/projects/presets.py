"""The templates that a project starts from."""

from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext
from django.utils.translation import gettext_noop as _

from hakam_corpus.kinds import KINDS
from hakam_projects.accounts.models import User
from hakam_projects.projects import labels, members, universal
from hakam_projects.projects.models import Project, Role, Task


@dataclass(frozen=True)
class LayerPreset:
    name: str
    kind: str
    labels: list[tuple[str, str, str]] = field(default_factory=list)  # name, key, description
    options: list[str] = field(default_factory=list)
    colours: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Preset:
    title: str
    summary: str
    tasks: list[tuple[str, Task.Size, list[LayerPreset]]]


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
_OWN_TAGS = [
    ("N", "n", _("Noun")),
    ("VB", "v", _("Verb")),
    ("JJ", "j", _("Adjective")),
    ("RB", "r", _("Adverb")),
    ("P", "p", _("Pronoun")),
    ("DT", "d", _("Determiner")),
    ("NUM", "m", _("Numeral")),
    ("POST", "o", _("Postposition")),
    ("CONJ", "c", _("Conjunction")),
    ("PART", "t", _("Particle")),
    ("INTJ", "i", _("Interjection")),
    (".", ".", _("Punctuation")),
]
_PHRASES = [
    ("NP", "n", _("Noun phrase")),
    ("VP", "v", _("Verb phrase")),
    ("ADJP", "j", _("Adjective phrase")),
    ("ADVP", "r", _("Adverb phrase")),
    ("PP", "p", _("Adpositional phrase")),
    ("O", "o", _("Outside any phrase")),
]
FIRST_DIMENSION = "quality"
_SENTENCE, _DOCUMENT = Task.Size.SENTENCE, Task.Size.DOCUMENT
_UPOS, _LEMMA = LayerPreset("upos", "tags", universal.TAGS), LayerPreset("lemma", "text")
_NER = ("ner", _SENTENCE, [LayerPreset("entities", "spans", _ENTITIES, ["nested"])])
_COREFERENCE = ("coreference", _DOCUMENT, [LayerPreset("coreference", "coreference")])
_TREEBANK = [
    _LEMMA,
    _UPOS,
    LayerPreset("xpos", "text", options=["optional"]),
    LayerPreset("feats", "features", [(name, "", "") for name in universal.FEATURES], ["optional"]),
    LayerPreset("dependencies", "dependencies", [(name, "", "") for name in universal.RELATIONS], ["subtypes"]),
]

PRESETS = {
    "sentiment": Preset(
        _("Sentiment"),
        _("One label for each row, line or document: negative, neutral or positive."),
        [
            (
                "sentiment",
                _DOCUMENT,
                [LayerPreset("sentiment", "label", _SENTIMENT, colours={"negative": "#d64545", "neutral": "#7d7d7d"})],
            )
        ],
    ),
    "ner": Preset(
        _("Named entities"), _("Mark people, places, organisations and other names in each sentence."), [_NER]
    ),
    "pos": Preset(
        _("Parts of speech"),
        _("Give each word one of the 17 Universal Dependencies tags."),
        [("pos", _SENTENCE, [_UPOS])],
    ),
    "treebank": Preset(
        _("Treebank"),
        _("Lemmas, tags, features and dependencies, as in Universal Dependencies."),
        [("treebank", _SENTENCE, _TREEBANK)],
    ),
    "coreference": Preset(
        _("Coreference"), _("Link the mentions of one thing through a whole document."), [_COREFERENCE]
    ),
    "corpus-extended": Preset(
        _("Extended corpus"),
        _("Three tasks on one text: your own tags with phrases and lemmas, then names, then chains of mentions."),
        [
            (
                "words",
                _SENTENCE,
                [LayerPreset("pos", "tags", _OWN_TAGS), LayerPreset("phrase", "tags", _PHRASES), _LEMMA],
            ),
            _NER,
            _COREFERENCE,
        ],
    ),
    "bws": Preset(
        _("Best-worst scaling"),
        _("Rank texts: people see a few at a time, and choose the best and the worst."),
        [("bws", Task.Size.TUPLE, [LayerPreset(FIRST_DIMENSION, "bestworst")])],
    ),
}


def free_slug(name: str) -> str:
    stem = slugify(name)[:50].strip("-") or "project"
    taken = set(Project.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    return next(slug for slug in [stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 2))] if slug not in taken)


@transaction.atomic
def create_project(template: str | None, *, lead: User | None, overlap: int = 2, **details: Any) -> Project:
    """`details` are the project's name, slug and language. A name or a slug is enough. No template, no tasks."""
    project = Project(**details)
    project.name = project.name or project.slug
    project.slug = project.slug or free_slug(project.name)
    project.full_clean()
    project.save()
    for name, size, layers in PRESETS[template].tasks if template else ():
        task = Task(project=project, name=name, size=size, overlap=overlap, synced=True)
        task.full_clean()
        task.save()
        for layer in layers:
            given = [
                {
                    "name": name,
                    "key": key,
                    "description": description and gettext(description),
                    "colour": layer.colours.get(name),
                }
                for name, key, description in layer.labels
            ]
            tidied = labels.tidy(given, KINDS[layer.kind])
            task.layers.create(project=project, name=layer.name, kind=layer.kind, labels=tidied, options=layer.options)
    if lead:
        members.set_roles(members.of(project, lead), {Role.LEAD})
    return project

"""Rules that a lead sets without code: where a word has this label, it needs or may not have one of those."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from hakam_corpus.document import Passage
from hakam_corpus.kinds import Scheme
from hakam_corpus.translation import gettext as _
from hakam_corpus.translation import gettext_noop, reworded

MOST_RULES = 200
_NEEDS = gettext_noop("%(label)s in %(layer)s needs %(labels)s in %(other)s")
_RULES_OUT = gettext_noop("%(label)s in %(layer)s rules out %(labels)s in %(other)s")


class Rule(NamedTuple):
    layer: str
    label: str
    requires: bool  # or else it forbids
    other: str  # a layer
    labels: Sequence[str]
    blocking: bool  # or else it flags

    def __str__(self) -> str:
        return self.worded(_)

    def worded(self, translate: Callable[[str], str]) -> str:
        names = {"label": self.label, "layer": self.layer, "labels": ", ".join(self.labels), "other": self.other}
        return translate(_NEEDS if self.requires else _RULES_OUT) % names


class Breach(NamedTuple):
    rule: Rule
    extent: tuple[int, int] | None
    words: str

    def __str__(self) -> str:
        return self.worded(_)

    def worded(self, translate: Callable[[str], str]) -> str:
        rule = self.rule.worded(translate)
        return f"“{self.words[:60]}”: {rule}." if self.extent else f"{rule}."


def shown(stored: str) -> str:
    """A rule, a breach or a layer's irregularity, which is stored in English, in the reader's language."""
    words, quoted, rest = stored.rpartition("”: ")
    rule = rest.removesuffix(".")
    if (said := reworded(rule, _NEEDS, _RULES_OUT)) == rule:
        layer, colon, what = rule.rpartition(": ")
        said = layer + colon + reworded(what)
    return words + quoted + said + rest[len(rule) :]


def covers(name: str, label: str) -> bool:
    """Case stands for any of its values, and nmod for its subtypes."""
    return label == name or label.startswith((f"{name}=", f"{name}:"))


def _current(name: str, scheme: Scheme) -> str:
    return name if name in scheme.labels else scheme.renamed.get(name) or name


def breaches(
    answer: Mapping[str, Any], text: Passage, schemes: Sequence[Scheme], rules: Sequence[Rule]
) -> Iterator[Breach]:
    """A rule about a layer that the answer lacks does not apply. Rules follow renamed labels."""
    given = {scheme.name: scheme for scheme in schemes if scheme.name in answer}
    found = {}
    for name in {name for rule in rules for name in (rule.layer, rule.other)}.intersection(given):
        covered = given[name].kind.words_at(text)
        found[name] = [(at, label, covered(at)) for at, label in given[name].kind.labels_at(answer[name])]
    for rule in (each for each in rules if each.layer in given and each.other in given):
        scheme = given[rule.layer]
        rule = rule._replace(
            label=_current(rule.label, scheme), labels=[_current(name, given[rule.other]) for name in rule.labels]
        )
        having = [each for each in found[rule.other] if any(covers(name, each[1]) for name in rule.labels)]
        for mark in (each for each in found[rule.layer] if covers(rule.label, each[1])):
            at, _label, words = mark
            met = any(each is not mark and each[2].start < words.stop and words.start < each[2].stop for each in having)
            if met != rule.requires:
                extent = scheme.kind.extent(at, text)
                yield Breach(rule, extent, text.text[slice(*extent)] if extent else "")

"""The best and the worst of a tuple, stored as the items' own ids with the order in which they were shown."""

from collections.abc import Iterable, Sequence
from typing import Any

from hakam_corpus.document import Lineup, Passage, Quoted, Shape
from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds.base import Claims, Kind, Scheme
from hakam_corpus.translation import gettext as _
from hakam_corpus.translation import gettext_noop

SIDES = ("best", "worst")


def stored(best: str | None, worst: str | None, order: Sequence[str]) -> dict[str, Any]:
    return {"best": best, "worst": worst, "order": list(order)}


def _units(passage: Passage) -> Sequence[Quoted]:
    return passage.units if isinstance(passage, Lineup) else ()


class BestWorst(Kind):
    name = "bestworst"
    title = gettext_noop("The best and the worst of a few items")
    editor = "hakam/editors/bestworst.js"
    shape = Shape.FIELD
    options = {
        "optional": gettext_noop("It may be left out, where another dimension is answered"),
        "keyless": gettext_noop("No keys for the items"),
    }
    widening = tuple(options)
    prompts = {
        "question": gettext_noop("What is judged"),
        "best": gettext_noop("The question for the best"),
        "worst": gettext_noop("The question for the worst"),
    }
    sizes = ("tuple",)
    labelled = False
    keyed = False
    sparse = True
    yields_gold = False

    def validate(self, value: Any, passage: Passage, scheme: Scheme) -> Any:
        """The order is the passage's, whatever the value says, so that nobody can misreport what they saw."""
        value, order = {} if value is None else value, [each.name for each in _units(passage)]
        if not isinstance(value, dict) or not value.keys() <= {*SIDES, "order"}:
            raise AnswerError(_("Expected “best” and “worst”, each with the id of one of the tuple's items."))
        best, worst = (str(each) if type(each) is int else each for each in map(value.get, SIDES))
        for choice in (best, worst):
            if choice is not None and choice not in order:
                raise AnswerError(_("“%(choice)s” is not in this tuple.") % {"choice": str(choice)[:100]})
        if best is not None and best == worst:
            raise AnswerError(_("One item cannot be both the best and the worst."))
        if len(set(order)) == 2 and (chosen := best or worst):  # of two items, one choice says it all
            [other] = set(order) - {chosen}
            best, worst = best or other, worst or other
        return stored(best, worst, order)

    def finish(self, value: Any, passage: Passage, scheme: Scheme, *, blanks: Any = None) -> Any:
        if blanks is not None:  # as for an adjudicator's decision
            raise AnswerError(_("A tuple has no gold, and so nothing to decide. Its judgments are scored together."))
        value = self.validate(value, passage, scheme)
        if None in map(value.get, SIDES) and not ("optional" in scheme.options and self.abstains(value)):
            raise AnswerError(_("Choose the best and the worst."))
        return value

    def abstains(self, value: Any) -> bool:
        return not self.claims(value)

    def claims(self, value: Any) -> Claims:
        return {value[side]: side for side in SIDES if value[side] is not None}

    def rebuild(self, claims: Claims, scheme: Scheme) -> Any:
        chosen = {side: name for name, side in claims.items()}
        return stored(chosen.get("best"), chosen.get("worst"), ())

    def manner(self, value: Any) -> Iterable[str]:
        return (f"{side} {value['order'].index(name) + 1}" for name, side in self.claims(value).items())

    def caption(self, position: Any, claim: str, passage: Passage) -> str:
        return _("best") if claim == "best" else _("worst")

    def extent(self, position: Any, passage: Passage) -> tuple[int, int] | None:
        return next(((each.start, each.end) for each in _units(passage) if each.name == position), None)

    def read(self, passage: Passage, scheme: Scheme) -> Any:
        found = passage.markup.fields.get(scheme.name)
        return None if found is None else self.finish(found, passage, scheme)

    def write(self, value: Any, passage: Passage, scheme: Scheme) -> None:
        passage.markup.fields[scheme.name] = value

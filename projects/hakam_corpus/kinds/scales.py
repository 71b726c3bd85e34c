"""A rating of the whole item: one of the labels, which are in order, or a number from the first label to the last."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from hakam_corpus.document import Passage
from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds.base import Claims, Scheme, Tally
from hakam_corpus.kinds.labels import WHOLE, Labels
from hakam_corpus.translation import gettext as _
from hakam_corpus.translation import gettext_noop

if TYPE_CHECKING:
    from hakam_scoring import Estimate


class Scales(Labels):
    name = "scale"
    title = gettext_noop("A rating on a scale")
    editor = "hakam/editors/scales.js"
    options = {"numeric": gettext_noop("Any number from the first label to the last")}
    usual_names = ("rating", "score", "label")
    coefficients = ("observed_agreement",)
    headline = ""

    def check(self, scheme: Scheme) -> None:
        if "numeric" in scheme.options:
            numbers = list(map(_number, scheme.labels))
            if len(numbers) < 2 or numbers != sorted(set(numbers)):
                raise AnswerError(_("A numeric scale needs two or more labels that are numbers, in rising order."))

    def validate(self, value: Any, passage: Passage, scheme: Scheme) -> Any:
        if value is None or "numeric" not in scheme.options:
            return super().validate(str(value) if type(value) is int else value, passage, scheme)
        if not _number(scheme.labels[0]) <= _number(value) <= _number(scheme.labels[-1]):
            raise AnswerError(
                _("Give a number from %(low)s to %(high)s.") % {"low": scheme.labels[0], "high": scheme.labels[-1]}
            )
        return _number(value)

    def claims(self, value: Any) -> Claims:
        return {WHOLE: None if value is None else str(value)}

    def rebuild(self, claims: Claims, scheme: Scheme) -> Any:
        claim = claims.get(WHOLE)
        return _number(claim) if claim and "numeric" in scheme.options else claim

    def relabel(self, value: Any, names: Mapping[str, str | None], scheme: Scheme) -> Any:
        return value if "numeric" in scheme.options else super().relabel(value, names, scheme)

    def tally(self, scheme: Scheme) -> Tally:
        return _ScaleTally(scheme)

    def read(self, passage: Passage, scheme: Scheme) -> Any:
        """A label that the scale lacks is refused, since nothing says where in the order it belongs."""
        found = passage.markup.fields.get(scheme.name)
        if found is None or found == "":
            return None
        spelled = str(found).strip().casefold()
        known = (label for label in scheme.labels if label.casefold() in (spelled, spelled.removesuffix(".0")))
        return self.validate(next(known, found), passage, scheme)


def _number(given: Any) -> float:
    try:
        number = float(given.replace(",", ".") if isinstance(given, str) else given)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if isinstance(given, bool) or not abs(number) < 1e15:
        raise AnswerError(_("“%(text)s” is not a number.") % {"text": str(given)[:40]})
    return int(number) if number.is_integer() else number


class _ScaleTally(Tally):
    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self.rows: list[list[float | None]] = []

    def add(self, values: list[Any]) -> None:
        ranks = {label: rank for rank, label in enumerate(self.scheme.labels)}
        self.rows.append(values if "numeric" in self.scheme.options else [ranks.get(value) for value in values])

    def measures(self) -> dict[str, "Estimate"]:
        from hakam_scoring import Ratings, alpha_interval, alpha_ordinal

        # `from_table` numbers the categories in the order in which it meets them.
        ratings, values = (
            Ratings.from_table(self.rows),
            list({each: None for row in self.rows for each in row if each is not None}),
        )
        if "numeric" in self.scheme.options:
            return {"alpha_interval": alpha_interval(ratings, values)}
        return {"alpha_ordinal": alpha_ordinal(ratings, values)}

"""A rating of the whole item: one of the labels, which are in order, or a number from the first label to the last."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from hakam_corpus.document import Passage
from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds.base import Claims, Scheme
from hakam_corpus.kinds.labels import WHOLE, Labels
from hakam_corpus.translation import gettext as _
from hakam_corpus.translation import gettext_noop

if TYPE_CHECKING:
    from hakam_corpus.measuring.tallies import Tally


class Scales(Labels):
    name = "scale"
    title = gettext_noop("A rating on a scale")
    editor = "hakam/editors/scales.js"
    options = {"numeric": gettext_noop("Any number from the first label to the last")}
    usual_names = ("rating", "score", "label")

    def bounded(self, scheme: Scheme) -> bool:
        return "numeric" in scheme.options

    def check(self, scheme: Scheme) -> None:
        if "numeric" in scheme.options:
            numbers = list(map(parse_number, scheme.labels))
            if len(numbers) < 2 or numbers != sorted(set(numbers)):
                raise AnswerError(_("A numeric scale needs two or more labels that are numbers, in rising order."))

    def validate(self, value: Any, passage: Passage, scheme: Scheme) -> Any:
        if value is None or "numeric" not in scheme.options:
            return super().validate(str(value) if type(value) is int else value, passage, scheme)
        if not parse_number(scheme.labels[0]) <= parse_number(value) <= parse_number(scheme.labels[-1]):
            raise AnswerError(
                _("Give a number from %(low)s to %(high)s.") % {"low": scheme.labels[0], "high": scheme.labels[-1]}
            )
        return parse_number(value)

    def claims(self, value: Any) -> Claims:
        return {WHOLE: None if value is None else str(value)}

    def rebuild(self, claims: Claims, scheme: Scheme) -> Any:
        claim = claims.get(WHOLE)
        return parse_number(claim) if claim and "numeric" in scheme.options else claim

    def relabel(self, value: Any, names: Mapping[str, str | None], scheme: Scheme) -> Any:
        return value if "numeric" in scheme.options else super().relabel(value, names, scheme)

    def tally(self, scheme: Scheme) -> "Tally":
        from hakam_corpus.measuring.tallies import Rated

        def rate(value: Any) -> dict[str, Any]:
            return {} if value is None else {WHOLE: value}

        if "numeric" in scheme.options:
            return Rated(rate, "interval", map(parse_number, scheme.labels))
        return Rated(rate, "ordinal", scheme.labels)

    def read(self, passage: Passage, scheme: Scheme) -> Any:
        """A label that the scale lacks is refused, since nothing says where in the order it belongs."""
        found = passage.markup.fields.get(scheme.name)
        if found is None or found == "":
            return None
        spelled = str(found).strip().casefold()
        known = (label for label in scheme.labels if label.casefold() in (spelled, spelled.removesuffix(".0")))
        return self.validate(next(known, found), passage, scheme)


def parse_number(given: Any) -> float:
    try:
        number = float(given.replace(",", ".") if isinstance(given, str) else given)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if isinstance(given, bool) or not abs(number) < 1e15:
        raise AnswerError(_("“%(text)s” is not a number.") % {"text": str(given)[:40]})
    return int(number) if number.is_integer() else number

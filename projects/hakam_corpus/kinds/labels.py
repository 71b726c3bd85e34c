"""One label for the whole item, stored as its name, or several, stored as a sorted list."""

import re
from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from hakam_corpus.document import Passage, Shape
from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds.base import Claims, Kind, Scheme
from hakam_corpus.translation import gettext as _
from hakam_corpus.translation import gettext_noop

if TYPE_CHECKING:
    from hakam_corpus.measuring.tallies import Tally

WHOLE = ""


class Labels(Kind):
    name = "label"
    title = gettext_noop("Labels for the whole item")
    editor = "hakam/editors/labels.js"
    shape = Shape.FIELD
    options = {
        "multiple": gettext_noop("Several labels on one item"),
        "optional": gettext_noop("An item may have no label"),
    }
    widening = ("optional",)
    usual_names: ClassVar[tuple[str, ...]] = ("label", "labels", "class", "category", "yorliq", "метка")

    def validate(self, value: Any, passage: Passage, scheme: Scheme) -> Any:
        if "multiple" not in scheme.options:
            return None if value is None else scheme.check_label(value)
        if not isinstance(value, list):
            raise AnswerError(_("Expected a list of labels."))
        return sorted({scheme.check_label(label) for label in value})

    def claims(self, value: Any) -> Claims:
        return {label: label for label in value} if isinstance(value, list) else {WHOLE: value}

    def rebuild(self, claims: Claims, scheme: Scheme) -> Any:
        return sorted(set(filter(None, claims.values()))) if "multiple" in scheme.options else claims.get(WHOLE)

    def required(self, passage: Passage, scheme: Scheme) -> Mapping[Any, str]:
        return {} if "multiple" in scheme.options else {WHOLE: scheme.name}

    def labelling(self, value: Any) -> Mapping[Any, Hashable]:
        return {WHOLE: tuple(value) if isinstance(value, list) else value}

    def tally(self, scheme: Scheme) -> "Tally":
        from hakam_corpus.measuring.tallies import Rated

        return Rated(self.labelling, "sets") if "multiple" in scheme.options else super().tally(scheme)

    def counted(self, measure: str) -> str:
        return "items"

    def extent(self, position: Any, passage: Passage) -> None:
        return None

    def read(self, passage: Passage, scheme: Scheme) -> Any:
        found = passage.markup.fields.get(scheme.name)
        if found is None or found == "":
            return None
        multiple = "multiple" in scheme.options
        if multiple and isinstance(found, str) and found not in scheme.labels:
            found = [part for part in re.split("[|;,]", found) if part.strip()]
        found = found if isinstance(found, list) else [found]
        if not all(isinstance(label, str | int | float) for label in found):
            raise AnswerError(_("Expected a label or a list of labels."))
        labels = sorted({scheme.adopt(str(label)) for label in found})
        if multiple:
            return labels
        if len(labels) > 1:
            raise AnswerError(_("This item has several labels, and the layer takes one."))
        return labels[0] if labels else None

    def write(self, value: Any, passage: Passage, scheme: Scheme) -> None:
        passage.markup.fields[scheme.name] = value

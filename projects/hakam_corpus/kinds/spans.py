"""Labelled stretches of text, stored as a list of {start, end, label}, outer spans first."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from hakam_corpus import bio
from hakam_corpus.document import Passage, Shape, Span, outer_first, trimmed
from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds.base import Claims, Kind, Scheme
from hakam_corpus.translation import gettext as _
from hakam_corpus.translation import gettext_noop

if TYPE_CHECKING:
    from hakam_corpus.measuring.tallies import Tally

MOST_SPANS = 20_000
_REFUSALS = {
    "nested": gettext_noop("“%(text)s” lies inside another span, which this layer does not allow."),
    "crossing": gettext_noop("“%(text)s” crosses the edge of another span, which this layer does not allow."),
    "partial_words": gettext_noop("“%(text)s” covers part of a word, which this layer does not allow."),
}


class Spans(Kind):
    name = "spans"
    title = gettext_noop("Spans of text")
    editor = "hakam/editors/spans.js"
    shape = Shape.SPANS
    options = {
        "nested": gettext_noop("A span may lie inside another"),
        "crossing": gettext_noop("Spans may cross each other"),
        "partial_words": gettext_noop("A span may cover part of a word"),
    }
    widening = tuple(options)
    usual_names = ("entities", "spans", "ner", "label", "labels")
    sparse = True

    def validate(self, value: Any, passage: Passage, scheme: Scheme) -> Any:
        if not isinstance(value, list) or len(value) > MOST_SPANS:
            raise AnswerError(_("Expected a list of at most %(most)d spans.") % {"most": MOST_SPANS})
        spans = outer_first({_checked(span, passage.text, scheme) for span in value})
        for option, (start, end, _label) in _options_needed(spans, passage):
            if option not in scheme.options:
                raise AnswerError(_(_REFUSALS[option]) % {"text": passage.text[start:end]})
        return _stored(spans)

    def claims(self, value: Any) -> Claims:
        return {(span["start"], span["end"], span["label"]): span["label"] for span in value}

    def rebuild(self, claims: Claims, scheme: Scheme) -> Any:
        return _stored(outer_first({(start, end, label) for (start, end, _was), label in claims.items() if label}))

    def rivals(self, positions: Iterable[Any]) -> list[list[Any]]:
        groups: list[list[Span]] = []
        reach = 0
        for span in outer_first(positions):
            if span[0] >= reach:
                groups.append([])
            groups[-1].append(span)
            reach = max(reach, span[1])
        return groups

    def conflicts(self, claims: Claims, scheme: Scheme) -> set[Any]:
        overlaps = _overlaps(outer_first(span for span, label in claims.items() if label))
        return {span for option, *spans in overlaps if option not in scheme.options for span in spans}

    def difference(self, sides: Sequence[Claims]) -> str:
        found = super().difference(sides)
        extents = {frozenset(span[:2] for span, label in claims.items() if label) for claims in sides} - {frozenset()}
        return "boundary" if found == "label" and (len(sides) == 1 or len(extents) > 1) else found

    def extent(self, position: Any, passage: Passage) -> tuple[int, int]:
        return position[0], position[1]

    def labelling(self, value: Any) -> Mapping[Any, Hashable]:
        return {(span["start"], span["end"]): span["label"] for span in value}

    def tally(self, scheme: Scheme) -> "Tally":
        from hakam_corpus.measuring.tallies import Spanned

        return Spanned(_tuples, _tags)

    def counted(self, measure: str) -> str:
        return "spans" if measure.startswith(("span_", "alpha_unit")) else super().counted(measure)

    def read(self, passage: Passage, scheme: Scheme) -> Any:
        found = passage.markup.spans.get(scheme.name)
        if not found:
            return found
        spans = outer_first({(start, end, scheme.adopt(label)) for start, end, label in found})
        for option, _span in _options_needed(spans, passage):
            scheme.options.add(option)
        return _stored(spans)

    def write(self, value: Any, passage: Passage, scheme: Scheme) -> None:
        passage.markup.spans[scheme.name] = _tuples(value)


def _tuples(value: Any) -> list[Span]:
    return [(span["start"], span["end"], span["label"]) for span in value]


def _tags(spans: list[Span], passage: Passage) -> Mapping[Any, Hashable]:
    """Each word's IOB2 tag. A word in several spans has their tags together as one category."""
    tags = [""] * len(passage.words.forms)
    for start, end, label in spans:
        first, last = bio.covered(passage.words, start, end)
        for index in range(first, last):
            tags[index] += ("\tB-" if index == first else "\tI-") + label
    return dict(enumerate(tags))


def _stored(spans: list[Span]) -> list[dict[str, Any]]:
    return [{"start": start, "end": end, "label": label} for start, end, label in spans]


def _checked(span: Any, text: str, scheme: Scheme) -> Span:
    if not isinstance(span, dict) or type(span.get("start")) is not int or type(span.get("end")) is not int:
        raise AnswerError(_("Each span needs a whole-number start and end, and a label."))
    if not 0 <= span["start"] < span["end"] <= len(text):
        cause = _("A span from %(start)d to %(end)d does not fit a text of %(length)d characters.")
        raise AnswerError(cause % {**span, "length": len(text)})
    start, end = trimmed(text, span["start"], span["end"])
    if start >= end:
        raise AnswerError(_("A span cannot be white space alone."))
    return start, end, scheme.check_label(span.get("label"))


def _options_needed(spans: list[Span], passage: Passage) -> Iterator[tuple[str, Span]]:
    """Each span, given outer first, that only an option allows."""
    starts, ends, reach, apart = set(passage.words.starts), set(passage.words.ends), 0, True
    for span in spans:
        if span[0] not in starts or span[1] not in ends:
            yield "partial_words", span
        reach, apart = span[1], apart and span[0] >= reach
    if not apart:
        yield from ((option, span) for option, _outer, span in _overlaps(spans))


def _overlaps(spans: list[Span]) -> Iterator[tuple[str, Span, Span]]:
    """The option that each overlap needs, with the earlier span and the later."""
    unclosed: dict[int, Span] = {}  # by end
    for span in spans:
        unclosed = {end: other for end, other in unclosed.items() if end > span[0]}
        for end, other in unclosed.items():
            yield "nested" if end >= span[1] else "crossing", other, span
        unclosed[span[1]] = span

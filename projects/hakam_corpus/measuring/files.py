"""`agree`, `consensus` and `evaluate`. Each raises `InputError` for a bad file, and adds its remarks to `notes`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

import hakam_scoring
from hakam_corpus.archives import gathered
from hakam_corpus.document import Shape
from hakam_corpus.errors import InputError
from hakam_corpus.formats import Source
from hakam_corpus.formats.cells import to_cell
from hakam_corpus.kinds import Scheme
from hakam_corpus.measuring import copies, tables
from hakam_corpus.measuring.layer import Agreement, plain, summary
from hakam_corpus.measuring.tallies import by_category, is_skewed
from hakam_corpus.measuring.votes import Poll, Votes
from hakam_corpus.progress import Progress, along, part, silent, steps
from hakam_corpus.translation import gettext as _

METHODS = {"majority": hakam_scoring.majority_vote, "dawid_skene": hakam_scoring.dawid_skene}
READING = 0.4  # of the time
Files = Path | str | Sequence[Path | str]
Layer = Votes | tuple[Scheme, list[copies.Row]]


@dataclass
class Options:
    level: str = ""  # nominal, sets, ordinal, interval or ratio; by default nominal, or ordinal with an order
    order: Sequence[str] = ()
    annotators: Sequence[str] = ()  # the columns of a wide table
    columns: Mapping[str, str] = field(default_factory=dict)  # item, annotator or label -> its column in a long table
    layers: Sequence[str] = ()
    unscored: Sequence[str] = ()  # what is never a layer
    format: str = ""
    encoding: str = ""
    notes: list[str] = field(default_factory=list)
    progress: Progress = silent


def agree(files: Files, options: Options | None = None) -> dict[str, Any]:
    """Each layer's figures, from one table or from a file for each annotator."""
    options = options or Options()
    found = {}
    for name, layer in _layers(files, options)[1].items():
        if isinstance(layer, Votes):
            poll = Poll(layer, options.notes, options.level, options.order)
            if poll.numeric and not (options.level or options.order):
                options.notes.append(
                    _("The labels were read as categories. For a scale, add --level ordinal or interval.")
                )
            found[name] = _polled(poll)
        else:
            agreement = Agreement(layer[0])
            for passage, values in copies.answers(layer[1], layer[0]):
                agreement.add(passage, values)
            found[name] = agreement.result()
    return _annotated(found)


def evaluate(gold: Path | str, predicted: Path | str, options: Options | None = None) -> dict[str, Any]:
    """The same against gold, with accuracy, precision and recall. What a prediction leaves out is wrong."""
    options = options or Options()
    names, layers = _layers([gold, predicted], options, predicted=True)
    if len(names) != 2:
        raise InputError(
            _("Expected one file of gold and one of predictions, and found %(count)d.") % {"count": len(names)}
        )
    found = {}
    for (name, layer), step in steps(part(options.progress, READING, 1), layers.items()):
        if isinstance(layer, Votes):
            poll = Poll(layer, options.notes, options.level, options.order)
            _refuse_unpredicted(poll, layer, names[0])
            result, directed = _polled(poll), {"accuracy": hakam_scoring.observed_agreement(poll.ratings)}
        else:
            (scheme, rows), kind = layer, layer[0].kind
            agreement = Agreement(scheme)
            for passage, values in along(step, copies.answers(rows, scheme), len(rows)):
                if (right := values.get(names[0])) is not None:
                    said = kind.claims(values[names[1]]) if names[1] in values else {}
                    wanted = {} if kind.sparse else dict.fromkeys(kind.claims(right))
                    agreement.add(passage, {"gold": right, "predicted": kind.rebuild({**wanted, **said}, scheme)})
            result, directed = agreement.result(), agreement.tally.directed()
        headline = "accuracy" if "accuracy" in directed else result["headline"]
        measures = {headline: None} | result["measures"] | plain(directed)
        found[name] = result | {"headline": headline, "band": None, "skewed": False, "measures": measures}
    return _annotated(found)


@dataclass
class Decided:
    rows: list[tuple[str, str, float]]  # item, label and confidence; the label is empty where two tie
    accuracy: dict[str, float | None]  # by annotator


def consensus(files: Files, method: str = "majority", options: Options | None = None) -> Decided:
    """One label for each item, or one tag for each word."""
    options = options or Options()
    layers = {
        name: layer if isinstance(layer, Votes) else _word_votes(*layer)
        for name, layer in _layers(files, options)[1].items()
        if isinstance(layer, Votes) or layer[0].kind.by_form
    }
    layers = {name: votes for name, votes in layers.items() if any(votes.cells)}
    if len(layers) != 1:
        cause = _("Consensus takes one layer of labels or tags, which --layers can choose. Found: %(names)s.")
        raise InputError(cause % {"names": ", ".join(layers) or _("nothing")})
    [votes] = layers.values()
    poll = Poll(votes, options.notes)
    if not poll.ratings.units:
        raise InputError(_("There are no ratings."))
    try:
        found = METHODS[method](poll.ratings)
    except ValueError as error:
        raise InputError(str(error)) from None
    labels, units = [*poll.labels, ""], poll.ratings.unit[poll.ratings.starts].tolist()
    rows = zip(units, found.category.tolist(), found.confidence.tolist(), strict=True)
    return Decided(
        [(poll.items[unit], labels[code], confidence) for unit, code, confidence in rows],
        {
            name: None if np.isnan(each) else float(each)
            for name, each in zip(poll.annotators, found.accuracy, strict=False)
        },
    )


def _annotated(found: dict[str, Any]) -> dict[str, Any]:
    """Without the columns that are there but empty, unless all are."""
    return {name: result for name, result in found.items() if result["items"]} or found


def _polled(poll: Poll) -> dict[str, Any]:
    ratings, shared = poll.ratings, poll.ratings.shared
    return summary(
        hakam_scoring.measures(ratings, poll.level),
        by_category(ratings, poll.level),
        items=shared.units,
        units=shared.units,
        annotators=len(ratings.raters),
        skewed=is_skewed(ratings),
    )


def _refuse_unpredicted(poll: Poll, votes: Votes, gold: str) -> None:
    if gold not in poll.annotators:
        raise InputError(_("Gold and predictions each need an item column and a label column, and no annotators."))
    ratings = poll.ratings
    alone = ratings.starts[ratings.sizes == 1]
    if len(lacking := alone[ratings.rater[alone] == poll.annotators.index(gold)]):
        item = poll.items[ratings.unit[lacking[0]]]
        raise votes.refusal(votes.items.index(item), _("The item “%(item)s” has no prediction.") % {"item": item[:100]})


@contextmanager
def _sources(files: Files, options: Options) -> Iterator[dict[str, Source]]:
    """By annotator, whose name is the file's."""
    files = [files] if isinstance(files, Path | str) else files
    with gathered([(Path(each), str(each)) for each in files], options.notes) as found:
        stems = [Path(each.name).stem for each in found]
        sources = {}
        for number, (each, step) in enumerate(steps(part(options.progress, 0, READING), found), 1):
            stem = Path(each.name).stem
            source = Source(each.path, each.name, options.format, options.encoding, notes=options.notes)
            name = stem if stems.count(stem) == 1 else f"{stem} ({number})"
            sources[name] = replace(source, companion=each.companion, progress=step)
        yield sources


def _layers(files: Files, options: Options, *, predicted: bool = False) -> tuple[list[str], dict[str, Layer]]:
    """With `predicted`, the second file is scored against the first."""
    if options.columns.keys() - {"item", "annotator", "label"}:
        raise InputError(_("The columns that can be named are item, annotator and label."))
    with _sources(files, options) as sources:
        read = {
            name: list(tables.tables(source, options.annotators, options.columns)) for name, source in sources.items()
        }
        several, first = len(sources) > 1, next(iter(sources), "")
        if predicted and not read[first] and any(not own[0].is_corpus for own in read.values() if own):
            read[first] = list(tables.tables(sources[first], (), {"item": "id"}))  # the predictions have no text
        if all(read.values()) and (
            options.annotators or not several or not all(own[0].is_corpus for own in read.values())
        ):
            votes = Votes()
            for at, (name, own) in enumerate(read.items()):
                if len(own) > 1:
                    raise InputError(_("Several sheets hold tables. Keep one."), file=sources[name].name)
                own[0].vote(votes, options.annotators, name * several, predicted=predicted and at > 0)
            return list(sources), {"label": votes}
        given = copies.copies(sources)
    if len(given) < 2:
        raise InputError(_("Give a file for each of two or more annotators, or one table of ratings."))
    for name in options.unscored:
        given[0].inventory.pop(name, None)
    if predicted:
        copies.take_predictions(*given[:2])
    layers: dict[str, Layer] = {}
    rows: dict[bool, list[copies.Row]] = {}
    for name, scheme in copies.layers(given, options.layers).items():
        whole = scheme is not None and scheme.kind.shape is Shape.MENTIONS
        if whole not in rows:
            rows[whole] = copies.lined_up(given, options.notes, whole=whole)
        for row in (each for each in rows[whole] if predicted and given[1] not in each and given[0] in each):
            cause = _("The item “%(item)s” has no prediction.") % {"item": row[given[0]].name}
            raise InputError(cause, row[given[0]].line, given[0].source.name)
        layers[name] = (scheme, rows[whole]) if scheme else _item_votes(name, given, rows[whole])
    return [copy.annotator for copy in given], layers


def _item_votes(name: str, given: Sequence[copies.Copy], rows: list[copies.Row]) -> Votes:
    votes, items = Votes(), _item_names(rows)
    for copy in given:
        own = {item: row[copy] for item, row in zip(items, rows, strict=True) if copy in row}
        cells = [to_cell(passage.markup.fields.get(name)) for passage in own.values()]
        votes.extend(copy.source.name, own, [copy.annotator] * len(own), cells, [each.line for each in own.values()])
    return votes


def _word_votes(scheme: Scheme, rows: list[copies.Row]) -> Votes:
    votes = Votes(exact=True)
    for item, (passage, values) in zip(_item_names(rows), copies.answers(rows, scheme), strict=True):
        for annotator, value in values.items():
            claims, words = scheme.kind.claims(value), passage.words.keys
            said = {f"{item}:{at}": claims[word] or "_" for at, word in enumerate(words, 1) if word in claims}
            votes.extend(annotator, said, [annotator] * len(said), said.values(), [passage.line] * len(said))
    return votes


def _item_names(rows: list[copies.Row]) -> list[str]:
    """Their ids, or else their numbers."""
    names = [next(iter(row.values())).name for row in rows]
    return names if len(set(names) - {""}) == len(names) else [str(number) for number in range(1, len(rows) + 1)]

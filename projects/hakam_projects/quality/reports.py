"""A layer's figures as a table of numbers, and as a methods paragraph with its table."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _

from hakam_corpus.formats.table import inert
from hakam_projects.quality.selection import EVERYTHING, Selection
from hakam_projects.quality.wording import MEASURES

_COLUMNS = ("value", "low", "high", "count", "reason")
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
          ">": r"\textgreater{}", "|": r"\textbar{}"} | {each: "\\" + each for each in "&%$#_{}"}  # fmt: skip


def as_csv(layer: dict[str, Any]) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(["scope", "of", "measure", *_COLUMNS])
    for scope, subject, measure, figure in _figures(layer):
        writer.writerow([scope, inert(subject), measure, *(figure.get(name) for name in _COLUMNS)])
    return "\ufeff" + out.getvalue()


def _figures(layer: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
    """Scope, subject, measure and figure."""
    yield from (("layer", layer["name"], *each) for each in layer["measures"].items())
    unassisted = layer["independent"]["measures"] if layer["independent"] else {}
    yield from (("without suggestions", layer["name"], *each) for each in unassisted.items())
    yield from (("label", label, *each) for label, own in layer["by_label"].items() for each in own.items())
    yield from (("trend", str(each["items"]), layer["headline"], each) for each in layer["trend"])
    yield from (("pair", " | ".join(each["annotators"]), layer["paired"], each) for each in layer["pairs"])
    for scope in ("others", "gold"):
        yield from ((scope, name, layer["paired"], own[scope]) for name, own in layer["people"].items() if own[scope])
    for each in layer["confusion"]["costliest"]:
        labels = " | ".join(label or "" for label in each["labels"])
        yield "confusion", labels, "share_of_disagreements", {"value": each["share"], "count": each["count"]}


def _interval(figure: dict[str, Any]) -> str:
    return "" if figure["low"] is None else _("%(low).3f to %(high).3f") % figure


def paragraph(layer: dict[str, Any], selection: Selection) -> str:
    main = layer["main"]
    counts = {"name": layer["name"], "annotators": layer["annotators"], "items": intcomma(layer["items"])}
    sentences = [
        _(
            "Agreement on %(name)s was measured among %(annotators)d annotators, on the %(items)s items "
            "that at least two of them answered."
        )
        % counts
    ]
    if selection != EVERYTHING:
        chosen = [*selection.annotator, selection.document]
        chosen += [_("from %(day)s") % {"day": selection.since} if selection.since else ""]
        chosen += [_("to %(day)s") % {"day": selection.until} if selection.until else ""]
        chosen += [_("guidelines %(number)d") % {"number": selection.version} if selection.version is not None else ""]
        chosen += [_("pilot round %(number)d") % {"number": selection.round} if selection.round else ""]
        sentences.append(_("The answers were limited to: %(chosen)s.") % {"chosen": ", ".join(filter(None, chosen))})
    said = main | {"source": MEASURES[layer["headline"]][1], "n": intcomma(main["count"])}
    if main["reason"]:
        sentences.append(
            _("%(title)s (%(source)s) is undefined, because %(why)s.") % (said | {"why": _(main["reason"])})
        )
    else:
        said |= {"interval": _interval(main) or _("unknown"), "band": _(layer["band"])}
        sentences.append(
            _(
                "%(title)s (%(source)s) was %(value).3f (95%% interval %(interval)s; %(n)s %(unit)s), "
                "“%(band)s” on the scale of Landis and Koch (1977)."
            )
            % said
        )
    if (alone := layer["unassisted"]) is not None:
        sentences.append(_("Some answers were given with suggestions."))
        if not alone["reason"]:
            sentences.append(_("Without them it was %(value).3f.") % alone)
    if layer["skewed"]:
        sentences.append(_("More than 85% of the ratings fell in one category, which lowers kappa and alpha."))
    sentences.append(
        _(
            "Figures are pooled over all items. Intervals are BCa bootstrap intervals (Efron 1987), "
            "widened for small samples (Hesterberg 2015), from 1,000 resamples of items."
        )
    )
    return " ".join(sentences)


def _table(layer: dict[str, Any]) -> list[list[str]]:
    return [[_("Measure"), _("Value"), _("95% interval"), "n"]] + [
        [
            str(row["title"]),
            _("undefined") if row["reason"] else f"{row['value']:.3f}",
            _interval(row),
            f"{row['count']:,}",
        ]
        for row in layer["rows"]
    ]


def as_markdown(layer: dict[str, Any], selection: Selection) -> str:
    header, *rows = (f"| {' | '.join(row)} |" for row in _table(layer))
    text = re.sub(r"[\\`*_<>\[\]|&$~]", r"\\\g<0>", " ".join(paragraph(layer, selection).split()))
    return "\n".join([text, "", header, "|---|--:|--:|--:|", *rows, ""])


def as_latex(layer: dict[str, Any], selection: Selection) -> str:
    escapes = str.maketrans(_LATEX | {"“": "``", "”": "''"})
    header, *rows = (" & ".join(cell.translate(escapes) for cell in row) + r" \\" for row in _table(layer))
    table = [r"\begin{tabular}{lrrr}", r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"]
    return "\n".join([paragraph(layer, selection).translate(escapes), "", *table, ""])

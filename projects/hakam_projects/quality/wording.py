"""Agreement figures in the words and tables of the pages."""

from collections import Counter
from typing import Any
from urllib.parse import urlencode

from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop, npgettext

from hakam_corpus.kinds import KINDS
from hakam_projects.projects.models import Layer

MOST_LISTED, MOST_PAIRED = 100, 12  # people on the page, and in its matrix of pairs
_ALPHA, _F1, _ATTACHMENT = "Krippendorff 2011", "Hripcsak and Rothschild 2005", "Buchholz and Marsi 2006"
# Each with its title and the source of its definition.
MEASURES = {
    "observed_agreement": (_("Observed agreement"), "Artstein and Poesio 2008"),
    "f1": (_("F1"), "Fleiss 1975"),
    "cohen_kappa": (_("Cohen's kappa"), "Cohen 1960"),
    "cohen_kappa_linear": (_("Cohen's kappa, linear"), "Cohen 1968"),
    "cohen_kappa_quadratic": (_("Cohen's kappa, quadratic"), "Cohen 1968"),
    "scott_pi": (_("Scott's pi"), "Scott 1955"),
    "fleiss_kappa": (_("Fleiss' kappa"), "Fleiss 1971"),
    "randolph_kappa": (_("Randolph's kappa"), "Randolph 2005"),
    "gwet_ac1": (_("Gwet's AC1"), "Gwet 2008"),
    "gwet_ac2_linear": (_("Gwet's AC2, linear"), "Gwet 2014"),
    "gwet_ac2_quadratic": (_("Gwet's AC2, quadratic"), "Gwet 2014"),
    "alpha_nominal": (_("Krippendorff's alpha"), _ALPHA),
    "alpha_ordinal": (_("Krippendorff's alpha, ordinal"), _ALPHA),
    "alpha_interval": (_("Krippendorff's alpha, interval"), _ALPHA),
    "alpha_linear": (_("Krippendorff's alpha, linear"), "Artstein and Poesio 2008"),
    "alpha_masi": (_("Krippendorff's alpha, MASI"), "Passonneau 2006"),
    "alpha_jaccard": (_("Krippendorff's alpha, Jaccard"), "Artstein and Poesio 2008"),
    "alpha_unitizing": (_("Unitizing alpha"), "Krippendorff 2004"),
    "pearson": (_("Pearson, mean of pairs"), "Pearson 1895"),
    "spearman": (_("Spearman, mean of pairs"), "Spearman 1904"),
    "span_f1": (_("Span F1, exact"), _F1),
    "span_f1_overlap": (_("Span F1, overlapping"), _F1),
    "relation_f1": (_("Relation F1"), _F1),
    "las": (_("Labelled attachment (LAS)"), _ATTACHMENT),
    "uas": (_("Unlabelled attachment (UAS)"), _ATTACHMENT),
    "label_agreement": (_("Agreement on relations"), _ATTACHMENT),
    "conll_f1": (_("CoNLL F1"), "Pradhan et al. 2014"),
    "mention_f1": (_("Mention F1"), _F1),
    "muc": (_("MUC"), "Vilain et al. 1995"),
    "b_cubed": (_("B-cubed"), "Bagga and Baldwin 1998"),
    "ceaf_e": (_("CEAF-e"), "Luo 2005"),
    "lea": (_("LEA"), "Moosavi and Strube 2016"),
}
_ON_OVERVIEW = (
    "observed_agreement",
    "cohen_kappa",
    "fleiss_kappa",
    "alpha_nominal",
    "span_f1_overlap",
    "uas",
    "mention_f1",
)
_ONLY_TWO = gettext_noop("it is defined for exactly two annotators")
_UNMEASURED = gettext_noop("a ranking has a split-half reliability instead, from the main phase's judgments")
# hakam_scoring's other reasons and its bands, listed so that they are extracted for translation.
SCORING_WORDS = (
    gettext_noop("no shared items"),
    gettext_noop("only one category was used"),
    gettext_noop("there are more than 200 annotators"),
    gettext_noop("no two annotators both varied on three shared items"),
    gettext_noop("the scale has negative numbers"),
    gettext_noop("nobody marked anything"),
    gettext_noop("nobody linked two mentions"),
    gettext_noop("too few items have been judged twice"),
    gettext_noop("the items' scores do not differ"),
    gettext_noop("the two halves agree no more than by chance"),
    gettext_noop("nobody else judged the same items"),
    gettext_noop("poor"),
    gettext_noop("slight"),
    gettext_noop("fair"),
    gettext_noop("moderate"),
    gettext_noop("substantial"),
    gettext_noop("almost perfect"),
)


def _unit(counted: str, count: int) -> str:
    """In the form that follows this number. A kind from another package may count something else."""
    forms = {
        "words": npgettext("after a number", "word", "words", count),
        "items": npgettext("after a number", "item", "items", count),
        "spans": npgettext("after a number", "span", "spans", count),
        "mentions": npgettext("after a number", "mention", "mentions", count),
        "relations": npgettext("after a number", "relation", "relations", count),
    }
    return forms.get(counted, counted)


def describe(layer: Layer, result: dict[str, Any] | None) -> dict[str, Any]:
    """What the overview shows. With nothing compared there are no `rows`."""
    if not KINDS[layer.kind].yields_gold:
        figure = {"title": _("Agreement"), "value": None, "low": None, "high": None, "count": "", "unit": ""}
        return {"id": layer.pk, "name": layer.name, "main": figure | {"reason": _UNMEASURED}}
    if not result or not result["items"]:
        return {"id": layer.pk, "name": layer.name}
    kind, independent = KINDS[layer.kind], result["independent"]
    rows = [
        figure | {"name": name, "title": MEASURES[name][0], "unit": _unit(kind.counted(name), figure["count"])}
        for name, figure in result["measures"].items()
        if figure["reason"] != _ONLY_TWO
    ]
    return result | {
        "id": layer.pk,
        "name": layer.name,
        "rows": rows,
        "main": rows[0],
        "main_rows": rows[:1] + [row for row in rows[1:] if row["name"] in _ON_OVERVIEW],
        "unassisted": independent and independent["measures"][result["headline"]],
    }


def detail(layer: Layer, result: dict[str, Any] | None) -> dict[str, Any]:
    """What the agreement page and its downloads show."""
    found = describe(layer, result)
    if not result:
        return found
    found |= {"stored": result, "people": result["people"], "paired_title": MEASURES[result["paired"]][0]}
    shared = Counter({name: (person["others"] or {"items": 0})["items"] for name, person in result["people"].items()})
    names = sorted(name for name, items in shared.most_common(MOST_PAIRED) if items)
    shown = set(names)
    pairs = {frozenset(pair["annotators"]): pair for pair in result["pairs"] if shown.issuperset(pair["annotators"])}
    labels, counts = result["confusion"]["labels"], result["confusion"]["counts"]
    worst = max([1, *(each["count"] for each in result["confusion"]["costliest"])])
    return found | {
        "listed": [(name, result["people"][name]) for name in sorted(dict(shared.most_common(MOST_LISTED)))],
        "unpaired": len(shared) > MOST_PAIRED,
        "pair_rows": [
            {"name": first, "cells": [_pair(pairs.get(frozenset((first, second)))) for second in names]}
            for first in names
        ],
        "matrix": [
            {"label": a, "cells": [_cell(a, b, count, worst) for b, count in zip(labels, row, strict=True)]}
            for a, row in zip(labels, counts, strict=True)
        ],
        "costliest": [
            each | _cell(each["labels"][0], each["labels"][1], each["count"], worst)
            for each in result["confusion"]["costliest"]
        ],
        "label_titles": [MEASURES[name][0] for name in next(iter(result["by_label"].values()), ())],
        "label_rows": [(label, list(own.values())) for label, own in result["by_label"].items()],
    }


def _pair(pair: dict[str, Any] | None) -> dict[str, Any] | None:
    """The worse the agreement, the darker the cell."""
    if pair is None:
        return None
    shade = 0 if pair["value"] is None else min(1 - pair["value"], 1)
    return pair | {"shade": f"{shade:.2f}", "query": urlencode({"annotator": pair["annotators"]}, doseq=True)}


def _cell(first: str | None, second: str | None, count: int, worst: int) -> dict[str, Any]:
    return {
        "count": count,
        "same": first == second,
        "shade": "0" if first == second else f"{min(count / worst, 1) ** 0.7:.2f}",
        "query": urlencode({"first": first or "", "second": second or ""}),
    }

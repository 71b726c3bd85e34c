"""Agreement figures in the words of the dashboard."""

from typing import Any

from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from hakam_corpus.kinds import KINDS
from hakam_projects.projects.models import Layer

TITLES = {
    "span_f1": _("Span F1, exact"),
    "span_f1_overlap": _("Span F1, overlapping"),
    "relation_f1": _("Relation F1"),
    "las": _("Labelled attachment (LAS)"),
    "uas": _("Unlabelled attachment (UAS)"),
    "label_agreement": _("Agreement on relations"),
    "conll_f1": _("CoNLL F1"),
    "mention_f1": _("Mention F1"),
    "muc": _("MUC"),
    "b_cubed": _("B-cubed"),
    "ceaf_e": _("CEAF-e"),
    "lea": _("LEA"),
    "alpha_ordinal": _("Krippendorff's alpha, ordinal"),
    "alpha_interval": _("Krippendorff's alpha, interval"),
    "observed_agreement": _("Observed agreement"),
    "cohen_kappa": _("Cohen's kappa"),
    "fleiss_kappa": _("Fleiss' kappa"),
    "alpha_nominal": _("Krippendorff's alpha"),
}
# hakam_scoring's reasons, listed so that they are extracted for translation.
REASONS = (
    gettext_noop("no shared items"),
    gettext_noop("only one category was used"),
    gettext_noop("it is defined for exactly two annotators"),
    gettext_noop("nobody marked anything"),
    gettext_noop("nobody linked two mentions"),
)


def describe(layer: Layer, result: dict[str, Any] | None) -> dict[str, Any]:
    if not result or not result["items"]:
        return {"name": layer.name}
    kind, independent = KINDS[layer.kind], result["independent"]
    rows = {
        name: figure | {"name": name, "title": TITLES[name], "unit": gettext(kind.counted(name))}
        for name, figure in result["measures"].items()
    }
    return result | {
        "name": layer.name,
        "rows": rows.values(),
        "headline": rows[result["headline"]],
        "unit": gettext(kind.counted("cohen_kappa")),
        "unassisted": independent and independent["measures"][result["headline"]],
    }

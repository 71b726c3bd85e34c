"""Agreement figures in the words of the dashboard."""

from typing import Any

from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from hakam_corpus.kinds import KINDS
from hakam_projects.projects.models import Layer

TITLES = {
    "span_f1": _("Span F1, exact"),
    "span_f1_overlap": _("Span F1, overlapping"),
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
    gettext_noop("nobody marked a span"),
)


def describe(layer: Layer, result: dict[str, Any] | None) -> dict[str, Any]:
    if not result or not result["items"]:
        return {"name": layer.name}
    kind = KINDS[layer.kind]
    rows = {
        name: figure | {"name": name, "title": TITLES[name], "unit": gettext(kind.counted(name))}
        for name, figure in result["measures"].items()
    }
    return result | {
        "name": layer.name,
        "rows": rows.values(),
        "headline": rows[result["headline"]],
        "unit": rows["cohen_kappa"]["unit"],
    }

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from hakam_corpus.document import Shape
from hakam_corpus.formats import FORMATS
from hakam_corpus.formats.tabular import Tabular
from hakam_corpus.spelling import is_uzbek
from hakam_projects.exchange.forms import EXPORT_FORMATS, ExportForm
from hakam_projects.projects.access import page
from hakam_projects.projects.api import posted
from hakam_projects.projects.models import Member, Project, Role
from hakam_projects.quality import progress, wording
from hakam_projects.refusals import refusals_as_messages, refusals_on
from hakam_projects.releases import api, checking, making, sealing, trials
from hakam_projects.releases import serializers as shapes
from hakam_projects.releases.models import Release

MOST_ROWS = 30  # of labels or sources, in the comparison of the sides


class ReleaseForm(forms.Form):
    USUAL = ("name", "licence", "formats", "sharing")

    name = forms.RegexField(r"\A\w[\w .'’-]*\Z", label=_("Name"), max_length=60, strip=True)
    licence = forms.CharField(label=_("Licence"), required=False, max_length=200)
    formats = forms.MultipleChoiceField(label=_("Formats"), choices=EXPORT_FORMATS, widget=forms.CheckboxSelectMultiple)
    sharing = forms.ChoiceField(label=_("Who gets it"), choices=Release.Sharing.choices, widget=forms.RadioSelect)
    layers = forms.MultipleChoiceField(label=_("Layers"), widget=forms.CheckboxSelectMultiple)
    ratios = forms.RegexField(
        r"\A\d{1,3}(\.\d+)?([ ,;/:]+\d{1,3}(\.\d+)?){2}\Z",
        label=_("Train, dev and test, in per cent"),
        strip=True,
        error_messages={"invalid": _("Give three numbers, such as 80, 10, 10.")},
    )
    seed = forms.IntegerField(label=_("Seed"), min_value=0, max_value=2**31 - 1)
    window = forms.IntegerField(label=_("Words in a row that count as a leak"), min_value=2, max_value=50)
    groups = forms.MultipleChoiceField(
        label=_("Keep on one side what has the same"), required=False, widget=forms.CheckboxSelectMultiple
    )
    stratify = forms.ChoiceField(label=_("Give each side the same mix of"), required=False)
    normalise = forms.BooleanField(label=_("Add a labelled copy in the normalised Uzbek spelling"), required=False)
    allow_loss = forms.BooleanField(label=_("Go on even if a format cannot hold some annotations"), required=False)

    def __init__(self, data: Any, project: Project) -> None:
        layers = {layer.name: layer.scheme().kind.shape for layer in project.layers.all()}
        # Tables guard a cell that looks like a formula with an apostrophe, so they are no default here.
        usual = ExportForm(project, None).initial["format"]
        earlier = making.finished(project)
        initial: dict[str, Any] = {
            "formats": ["jsonl" if isinstance(FORMATS[usual], Tabular) else usual],
            "ratios": [80, 10, 10],
        }
        initial |= {"seed": 0, "window": 8} | (earlier[-1].options if earlier else {})
        initial["ratios"] = ", ".join(f"{each:g}" for each in initial["ratios"])
        initial |= {"name": f"v{len(earlier) + 1}", "layers": initial.get("layers") or list(layers)}
        super().__init__(data, initial=initial | {"sharing": earlier[-1].sharing if earlier else Release.Sharing.LEADS})
        carried = [name for name, shape in project.carried if shape == Shape.FIELD and name not in layers]
        labels = [name for name, shape in layers.items() if shape is Shape.FIELD]
        self._layers = len(layers)
        self.fields["layers"].choices = [(name, name) for name in layers]  # type: ignore[attr-defined]
        self.fields["groups"].choices = [("file", _("file")), *((name, name) for name in carried)]  # type: ignore[attr-defined]
        self.fields["stratify"].choices = [("", _("Nothing")), *((name, name) for name in (*labels, *carried))]  # type: ignore[attr-defined]
        self.fields["normalise"].disabled = bool(project.language) and not is_uzbek(project.language)

    def clean_ratios(self) -> list[float]:
        return [float(each) for each in self.cleaned_data["ratios"].translate(str.maketrans(",;/:", "    ")).split()]

    def clean_layers(self) -> list[str]:
        chosen: list[str] = self.cleaned_data["layers"]
        return [] if len(chosen) == self._layers else chosen

    def advanced(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.USUAL]


@page(Role.LEAD)
def check(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        with refusals_as_messages(request):
            if "aside" not in request.POST:
                checking.request(project, **posted(shapes.CheckOptionsSerializer, request))
            else:
                given = posted(shapes.MoveSerializer, request)
                given["findings"] = None if "all" in request.POST else given.get("findings", [])
                done = checking.move(project, **given)
                said = _("Set aside: %(moved)d.") if given["aside"] else _("Brought back: %(moved)d.")
                spared = gettext("Left in, since they already have answers or gold: %(spared)d.") * bool(done["spared"])
                messages.success(request, f"{said % done} {spared % done}")
        return redirect(request.get_full_path())
    query = shapes.FindingsSerializer(data=request.GET)
    found = checking.report(project, **query.validated_data if query.is_valid() else {})
    context = {
        "found": found,
        "problems": [(name, title, found["counts"][name]) for name, title in checking.PROBLEMS.items()],
        "here": found["counts"][found["problem"]],
        "apostrophes": [(each, f"U+{ord(each):04X}", n) for each, n in found.get("apostrophes", {}).items() if n],
    }
    return render(request, "releases/check.html", context)


@page(None)
def releases(request: HttpRequest, member: Member) -> HttpResponse:
    form = ReleaseForm(request.POST or None, member.project) if member.may_lead else None
    if form and form.is_valid():
        with refusals_on(form):
            return redirect(
                "release", member.project.slug, making.request(member.project, member, **form.cleaned_data).pk
            )
    context = {"form": form, "releases": sealing.readable(member), "counts": progress.stored(member.project).progress}
    return render(request, "releases/releases.html", context)


@page(None)
def release(request: HttpRequest, member: Member, release_id: int) -> HttpResponse:
    found = get_object_or_404(sealing.readable(member), pk=release_id)
    if request.method == "POST":
        with refusals_as_messages(request):
            if "sharing" not in request.POST:
                trials.start(member, found, **posted(shapes.NewTrialSerializer, request))
            elif member.may_lead:
                sealing.share(found, posted(shapes.SharingSerializer, request)["sharing"])
                messages.success(request, _("Saved."))
            else:
                raise PermissionDenied(_("Only the project's leads can do this."))
        return redirect(request.path)
    [found] = sealing.shown(member, [found])
    tried = list(trials.readable(member, found)[: api.MOST_TRIALS])
    context: dict[str, Any] = {
        "transfer": found,
        "manifest": found.result,
        "trials": [(each, _scores(each.result)) for each in tried],
        "trying": any(each.status == "running" for each in tried),
        "sharings": Release.Sharing.choices,
    }
    if found.status == "done":
        from hakam_corpus.releasing import splitting

        sides = found.result["splits"]
        context |= {
            "warnings": list(map(splitting.shown, found.result["warnings"])),
            "sides": sides.items(),
            "labels": _compared(sides, "labels"),
            "sources": _compared(sides, "sources"),
            "log": sealing.downloads(found),
            "whole": sealing.may_have_test(member, found),
            "quoted": member.may_lead and sealing.examples_in_test(member.project),
        }
    return render(request, "releases/release.html", context)


def _compared(sides: dict[str, Any], what: str) -> list[tuple[str, list[float | None]]]:
    """Each label's or source's share of each side, in per cent."""
    names = {
        name: sum(each[what].get(name, 0) for each in sides.values()) for side in sides.values() for name in side[what]
    }
    shown = sorted(names, key=lambda name: -names[name])[:MOST_ROWS] if len(names) > 1 else []
    return [
        (
            name,
            [
                100 * each[what].get(name, 0) / sum(each[what].values()) if each[what] else None
                for each in sides.values()
            ],
        )
        for name in shown
    ]


def _scores(result: dict[str, Any] | None) -> list[dict[str, Any]]:
    layers = (result or {}).get("layers", {})
    return [
        {"layer": name, "title": wording.MEASURES.get(each["headline"], [each["headline"]])[0]}
        | each["measures"][each["headline"]]
        for name, each in layers.items()
    ]

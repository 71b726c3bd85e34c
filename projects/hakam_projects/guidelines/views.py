from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from hakam_corpus.patterns import digest
from hakam_projects.guidelines import images, notes, showing, versions
from hakam_projects.guidelines.models import Draft, Guideline
from hakam_projects.projects.access import page
from hakam_projects.projects.models import Member, Role
from hakam_projects.refusals import refusals_on


class GuidelineForm(forms.Form):
    text = Guideline._meta.get_field("text").formfield()
    base = forms.CharField(required=False, widget=forms.HiddenInput)  # the digest of the draft that it was opened on
    image = forms.FileField(
        label=_("An image to add at the end"), required=False, widget=forms.FileInput({"accept": "image/*"})
    )
    summary = Guideline._meta.get_field("summary").formfield(
        help_text=_("Annotators read this, with the changes, before they go on.")
    )


class NoteForm(forms.Form):
    def __init__(self, data: object, note: notes.Note) -> None:
        super().__init__(data, initial=note)  # type: ignore[arg-type]
        for part, title in notes.PARTS.items():
            box = forms.Textarea({"rows": 5, "dir": "auto"})
            self.fields[part] = forms.CharField(label=title, required=False, max_length=notes.LONGEST, widget=box)


@page(None)
def read(request: HttpRequest, member: Member, version: int | None = None) -> HttpResponse:
    project = member.project
    if version is not None and not 0 < version <= project.guideline_version:
        raise Http404
    guideline = versions.numbered(project, version or project.guideline_version)
    shown = request.POST.get("version", "")
    if shown.isdecimal() and len(shown) < 9:
        versions.acknowledge(member, int(shown))
        return redirect("dashboard", project.slug)
    unread = version is None and member.behind
    since = (member.acknowledged or 0) if unread else guideline.version - 1
    history = list(project.guidelines.defer("text", "notes").order_by("-version"))
    context = {
        "guideline": guideline,
        "html": showing.as_html(guideline.text, project),
        "layers": [(each, showing.labels(guideline, each, project)) for each in project.layers.all() if each.labels],
        "unread": unread,
        "changes": showing.changes(versions.numbered(project, since), guideline, project) if unread or version else [],
        "summaries": [
            each.summary for each in history[::-1] if since < each.version <= guideline.version and each.summary
        ],
        "history": history,
        "drafted": member.may_lead and Draft.objects.filter(project=project).exists(),
    }
    return render(request, "guidelines/read.html", context)


@page(Role.LEAD)
def edit(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    draft = versions.draft(project)
    base = str(digest(draft.text))
    form = GuidelineForm(request.POST or None, request.FILES or None, initial={"text": draft.text, "base": base})
    if form.is_valid() and "preview" not in request.POST and form.cleaned_data["base"] not in ("", base):
        form.data = {**request.POST.dict(), "base": base}
        form.add_error(
            None,
            _("The draft has changed since you opened it, as shown below. Take in what you want, and save again."),
        )
    if form.is_valid() and "preview" not in request.POST:
        with refusals_on(form):
            given = form.cleaned_data
            text = (
                f"{given['text']}\n\n{images.add(project, given['image'])}".lstrip()
                if given["image"]
                else given["text"]
            )
            if "draft" in request.POST:
                with versions.drafting(project) as draft:
                    draft.text = text
                messages.success(request, _("The draft has been saved."))
                return redirect(request.path)
            version = versions.publish(project, text, member, given["summary"]).version
            messages.success(request, _("Version %(number)d is published.") % {"number": version})
            return redirect("guidelines", project.slug)
    context = {
        "form": form,
        "html": showing.as_html(form["text"].value() or "", project),
        "layers": [(each, showing.labels(draft, each, project)) for each in project.layers.all() if each.labels],
        "changes": showing.changes(versions.current(project), draft, project),
    }
    return render(request, "guidelines/edit.html", context)


@page(Role.LEAD)
def edit_note(request: HttpRequest, member: Member, layer_id: int) -> HttpResponse:
    project, label = member.project, request.GET.get("label", "")
    layer = get_object_or_404(project.layers, pk=layer_id)
    form = NoteForm(request.POST or None, notes.of(versions.draft(project), layer).get(label, {}))
    if form.is_valid():
        with refusals_on(form):
            with versions.drafting(project) as draft:
                notes.write(draft, layer, label, form.cleaned_data)
            messages.success(request, _("The draft has been saved. Annotators see it once you publish."))
            return redirect("edit-guidelines", project.slug)
    return render(request, "guidelines/note.html", {"form": form, "label": label, "layer": layer})


@page(None)
def image(request: HttpRequest, member: Member, image_id: int) -> HttpResponse:
    found = get_object_or_404(member.project.images, pk=image_id)
    return HttpResponse(bytes(found.content), f"image/{found.kind}", headers={"Cache-Control": "private, max-age=3600"})

from django.contrib import messages
from django.forms import modelform_factory
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from hakam_projects.guidelines import versions
from hakam_projects.guidelines.models import Guideline
from hakam_projects.projects.access import page
from hakam_projects.projects.models import Member, Role

GuidelineForm = modelform_factory(Guideline, fields=["text"])


@page(None)
def read(request: HttpRequest, member: Member) -> HttpResponse:
    guideline = versions.current(member.project)
    context = {
        "guideline": guideline,
        "html": versions.as_html(guideline.text),
        "layers": [layer for layer in member.project.layers.all() if layer.labels],
    }
    return render(request, "guidelines/read.html", context)


@page(Role.LEAD)
def edit(request: HttpRequest, member: Member) -> HttpResponse:
    form = GuidelineForm(request.POST or None, initial={"text": versions.current(member.project).text})
    if form.is_valid() and "preview" not in request.POST:
        versions.publish(member.project, form.cleaned_data["text"], member)
        messages.success(request, _("The guidelines have been saved."))
        return redirect("guidelines", member.project.slug)
    return render(request, "guidelines/edit.html", {"form": form, "html": versions.as_html(form["text"].value() or "")})

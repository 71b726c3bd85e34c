from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from hakam_corpus.kinds import KINDS
from hakam_corpus.kinds.base import LONGEST_LABEL, MOST_LABELS
from hakam_projects.projects import labels
from hakam_projects.projects.models import Layer, Project, Task
from hakam_projects.projects.presets import PRESETS
from hakam_projects.workspace.scheme import GOLD_SETTINGS

LANGUAGE = forms.TextInput({"list": "languages", "autocomplete": "off"})  # workspace/languages.html


class NewProjectForm(forms.ModelForm):
    template = forms.ChoiceField(choices=[(name, name) for name in PRESETS])
    overlap = Task._meta.get_field("overlap").formfield(min_value=1)

    class Meta:
        model = Project
        fields = ["name", "language"]
        widgets = {"name": forms.TextInput({"autofocus": True}), "language": LANGUAGE}

    def presets(self) -> list[dict[str, str]]:
        return [
            {"name": name, "title": gettext(each.title), "summary": gettext(each.summary)}
            for name, each in PRESETS.items()
        ]


class NewStudyForm(forms.Form):
    config = forms.FileField(label=_("Potato's config.yaml"))
    name = Project._meta.get_field("name").formfield(required=False, help_text=_("By default the config's."))
    language = Project._meta.get_field("language").formfield(widget=LANGUAGE)
    overlap = Task._meta.get_field("overlap").formfield(min_value=1, label=_("Annotators per tuple"), help_text="")


class ProjectForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ["name", "language", "self_adjudication", "show_names", "trend_step", "archived"]
        labels = {"archived": _("Archived: nobody annotates or adjudicates, and everything is kept")}
        widgets = {"language": LANGUAGE}

    def __init__(self, data: Any, instance: Project) -> None:
        super().__init__(data, instance=instance)
        for name in ("self_adjudication", "show_names", "trend_step") if instance.ranks else ():
            del self.fields[name]


class TaskForm(forms.ModelForm):
    SHARING = ("overlap_share", "audit_share", "quota", "seed")

    shows = forms.TypedMultipleChoiceField(
        label=_("Show the gold of other tasks, read-only"),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    class Meta:
        model = Task
        fields = [
            "name",
            "overlap",
            "consensus",
            "restricted",
            "annotators",
            "suggestions",
            "overlap_share",
            "audit_share",
            "quota",
            "seed",
        ]
        widgets = {"annotators": forms.CheckboxSelectMultiple}

    def __init__(self, data: Any, task: Task) -> None:
        super().__init__(data, instance=task, initial={"shows": task.shows})
        self.fields["suggestions"].choices = [("", _("None")), *Task.Suggestions.choices]  # type: ignore[attr-defined]
        if others := list(task.project.layers.exclude(task=task).values_list("id", "name")):
            self.fields["shows"].choices = others  # type: ignore[attr-defined]
        else:
            del self.fields["shows"]
        self.fields["annotators"].queryset = task.project.members.filter(annotator=True).order_by("name")  # type: ignore[attr-defined]
        if task.size == Task.Size.TUPLE:
            for name in GOLD_SETTINGS:
                self.fields.pop(name, None)
            self.fields["overlap"].label = _("Annotators per tuple")
            self.fields["overlap"].help_text = _("Raise it to get more judgments of the same tuples.")

    def usual(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.SHARING]

    def sharing(self) -> list[forms.BoundField]:
        return [self[name] for name in self.SHARING if name in self.fields]


class LayerForm(forms.Form):
    name = Layer._meta.get_field("name").formfield()
    options = forms.MultipleChoiceField(label=_("Options"), required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, data: Any, layer: Layer) -> None:
        super().__init__(data, initial={"name": layer.name, "options": layer.options})
        options = KINDS[layer.kind].options.items()
        self.fields["options"].choices = [(name, gettext(title)) for name, title in options]  # type: ignore[attr-defined]
        if not options:
            del self.fields["options"]
        self._prompts = {f"wording_{name}": name for name in KINDS[layer.kind].prompts}
        for key, name in self._prompts.items():
            self.fields[key] = forms.CharField(
                label=gettext(KINDS[layer.kind].prompts[name]),
                required=False,
                max_length=labels.LONGEST_DESCRIPTION,
                initial=layer.wording.get(name),
                widget=forms.TextInput({"dir": "auto"}),
            )
        self.order_fields(["name", *self._prompts])

    def clean(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        wording = {name: given.pop(key, "") for key, name in self._prompts.items()}
        return given | {"wording": wording}


class NewLayerForm(forms.Form):
    name = Layer._meta.get_field("name").formfield()
    kind = forms.ChoiceField(label=_("Kind"), widget=forms.RadioSelect)
    labels = forms.CharField(
        label=_("Labels"),
        required=False,
        widget=forms.Textarea({"rows": 5}),
        help_text=_("One on each line, and in order for a scale. Texts and coreference need none."),
    )
    task: forms.ModelChoiceField = forms.ModelChoiceField(
        None,
        label=_("Task"),
        required=False,
        empty_label=_("A new task"),
        help_text=_("A task's layers are annotated together, on one screen."),
    )
    size = forms.ChoiceField(
        label=_("In a new task, one item is"),
        choices=[each for each in Task.Size.choices if each[0] != Task.Size.TUPLE],
    )

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        self.fields["task"].queryset = project.tasks.all()  # type: ignore[attr-defined]
        kinds = {name: kind for name, kind in KINDS.items() if (Task.Size.TUPLE in kind.sizes) == project.ranks}
        self.fields["kind"].choices = [(name, gettext(kind.title)) for name, kind in kinds.items()]  # type: ignore[attr-defined]
        if project.ranks:
            self.initial["kind"] = next(iter(kinds))
            self.fields = {name: self.fields[name] for name in ("name", "kind")}

    def clean_labels(self) -> list[dict[str, str]]:
        return [{"name": line} for line in self.cleaned_data["labels"].splitlines() if line.strip()]


class LabelForm(forms.Form):
    name = forms.CharField(required=False, max_length=LONGEST_LABEL, widget=forms.TextInput({"aria-label": _("Label")}))
    description = forms.CharField(
        required=False, max_length=labels.LONGEST_DESCRIPTION, widget=forms.TextInput({"aria-label": _("Description")})
    )
    colour = forms.CharField(required=False, widget=forms.ColorInput({"aria-label": _("Colour")}))
    key = forms.CharField(required=False, max_length=1, widget=forms.TextInput({"aria-label": _("Key"), "size": 1}))


def label_rows(data: Any, layer: Layer) -> forms.BaseFormSet:
    """The layer's labels, and some empty rows for more. A row without a name is no label."""
    spare = [
        {"colour": labels.COLOURS[index % len(labels.COLOURS)]}
        for index in range(len(layer.labels), len(layer.labels) + 3)
    ]
    rows = forms.formset_factory(LabelForm, extra=0, max_num=MOST_LABELS + len(spare))
    return rows(data, initial=[*layer.labels, *spare] if KINDS[layer.kind].labelled else [], prefix="labels")

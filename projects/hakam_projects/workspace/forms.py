from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from hakam_corpus.kinds import KINDS
from hakam_corpus.kinds.base import LONGEST_LABEL, MOST_LABELS
from hakam_projects.projects import labels
from hakam_projects.projects.models import Layer, Project, Task
from hakam_projects.projects.presets import PRESETS


class NewProjectForm(forms.ModelForm):
    template = forms.ChoiceField(choices=[(name, name) for name in PRESETS], initial="pos")
    overlap = Task._meta.get_field("overlap").formfield(min_value=1)

    class Meta:
        model = Project
        fields = ["name", "language"]

    def presets(self) -> list[dict[str, str]]:
        return [
            {"name": name, "title": gettext(each.title), "summary": gettext(each.summary)}
            for name, each in PRESETS.items()
        ]


class ProjectForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ["name", "language", "self_adjudication", "show_names", "trend_step", "archived"]
        labels = {"archived": _("Archived: nobody annotates or adjudicates, and everything is kept")}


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

    def usual(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.SHARING]

    def sharing(self) -> list[forms.BoundField]:
        return [self[name] for name in self.SHARING]


class LayerForm(forms.Form):
    name = Layer._meta.get_field("name").formfield()
    options = forms.MultipleChoiceField(label=_("Options"), required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, data: Any, layer: Layer) -> None:
        super().__init__(data, initial={"name": layer.name, "options": layer.options})
        options = KINDS[layer.kind].options.items()
        self.fields["options"].choices = [(name, gettext(title)) for name, title in options]  # type: ignore[attr-defined]
        if not options:
            del self.fields["options"]


class NewLayerForm(forms.Form):
    name = Layer._meta.get_field("name").formfield()
    kind = forms.ChoiceField(
        label=_("Kind"),
        choices=lambda: [(name, gettext(kind.title)) for name, kind in KINDS.items()],
        widget=forms.RadioSelect,
    )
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
    size = forms.ChoiceField(label=_("In a new task, one item is"), choices=Task.Size.choices)

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        self.fields["task"].queryset = project.tasks.all()  # type: ignore[attr-defined]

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

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from hakam_corpus.document import Shape
from hakam_corpus.formats import FORMATS
from hakam_projects.exchange import judgments
from hakam_projects.exchange.options import Mode
from hakam_projects.projects.models import Project, Task

MODES = [
    (Mode.TEXT.value, _("Text to annotate. Any annotations in it stay hidden from annotators.")),
    (Mode.GOLD.value, _("Gold. Its annotations are taken as right.")),
    (Mode.ANNOTATOR.value, _("One annotator's work, to compare with others'.")),
    (Mode.SUGGESTIONS.value, _("Suggestions, such as a tagger's output. A task shows them once you turn that on.")),
    (Mode.PRACTICE.value, _("Practice items, with their answers and a column named explanation.")),
    (Mode.TEST.value, _("A test that annotators must pass, with its answers.")),
    (Mode.CHECKS.value, _("Hidden checks, with their answers. Like practice and test items, they are never exported.")),
]
STUDY_MODES = [
    (Mode.TEXT.value, _("Items to rank, or judgments. Their columns tell which.")),
    (Mode.ANNOTATOR.value, _("One annotator's judgments.")),
    (Mode.PRACTICE.value, _("Practice: judgments that are right, perhaps with a column named explanation.")),
    (Mode.TEST.value, _("A test that annotators must pass: judgments that are right.")),
    (Mode.CHECKS.value, _("Hidden checks: judgments that are right. Like practice and tests, they are never scored.")),
]
CHOICES = [("items", _("Items' ids")), ("positions", _("Positions, from 1 or A"))]
ENCODINGS = [
    ("", _("UTF-8 or UTF-16")),
    ("cp1251", "Windows-1251"),
    ("cp1252", "Windows-1252"),
    ("cp1256", "Windows-1256"),
]
IMPORT_FORMATS = [(name, _(each.title)) for name, each in FORMATS.items()]
EXPORT_FORMATS = [(name, _(each.title)) for name, each in FORMATS.items() if each.shapes]


class ImportForm(forms.Form):
    mode = forms.ChoiceField(label=_("The files are"), choices=MODES, initial=Mode.TEXT.value, widget=forms.RadioSelect)
    annotator = forms.CharField(
        label=_("Annotator's name"),
        required=False,
        max_length=150,
        help_text=_("A member's name, or a new one. It needs no account."),
    )
    format = forms.ChoiceField(
        label=_("Format"),
        required=False,
        choices=[("", _("Recognise it")), *IMPORT_FORMATS],
    )
    encoding = forms.ChoiceField(label=_("Encoding"), required=False, choices=ENCODINGS)
    text_column = forms.CharField(
        label=_("Column with the text"), required=False, max_length=200, widget=forms.TextInput({"list": "choices"})
    )
    whole_files = forms.BooleanField(
        label=_("A file without document marks is one item, rather than each line or sentence"), required=False
    )
    address = forms.CharField(label=_("Where the text comes from"), required=False, max_length=500)
    version = forms.CharField(label=_("Its version"), required=False, max_length=100)
    licence = forms.CharField(label=_("Its licence"), required=False, max_length=200)

    def __init__(self, project: Project, data: Any, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial)
        if not project.tasks.filter(size=Task.Size.DOCUMENT).exists():
            del self.fields["whole_files"]
        self._layers = {f"column_{layer.pk}": layer.name for layer in project.layers.all()}
        for key, layer in self._layers.items():
            self.fields[key] = forms.CharField(
                label=_("Column with “%(layer)s”") % {"layer": layer},
                required=False,
                max_length=200,
                initial=self.initial.get("columns", {}).get(layer),
                widget=forms.TextInput({"list": "choices"}),
            )

    def clean(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        if given.get("mode") == Mode.ANNOTATOR and not given.get("annotator"):
            self.add_error("annotator", _("Say whose work this is."))
        columns = {layer: given.pop(key, "") for key, layer in self._layers.items()}
        return given | {"columns": {layer: name for layer, name in columns.items() if name}}

    def advanced(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in ("mode", "annotator")]


class StudyImportForm(ImportForm):
    id_column = forms.CharField(label=_("Column with the items' ids"), required=False, max_length=200)
    group_column = forms.CharField(
        label=_("Column with the items' group"),
        required=False,
        max_length=200,
        help_text=_("Only items that agree in it meet, such as the translations of one source. People are shown it."),
    )
    choices = forms.ChoiceField(
        label=_("The best and the worst are"), required=False, choices=[("", _("Recognise it")), *CHOICES]
    )
    dimension = forms.ChoiceField(label=_("Dimension of judgments that name none"), required=False)

    field_order = ["text_column", "id_column", "group_column", "choices", "dimension"]

    def __init__(self, project: Project, data: Any, initial: dict[str, Any] | None = None) -> None:
        super().__init__(project, data, initial)
        tables = [each for each in IMPORT_FORMATS if each[0] in (*judgments.FORMS, "xlsx", "text")]
        self.fields["mode"].choices = STUDY_MODES  # type: ignore[attr-defined]
        self.fields["format"].choices = [("", _("Recognise it")), *tables]  # type: ignore[attr-defined]
        self.fields["dimension"].choices = [("", ""), *((name, name) for name in self._layers.values())]  # type: ignore[attr-defined]
        for key, layer in self._layers.items():
            self.fields[key].label = _("The file's name for “%(layer)s”") % {"layer": layer}
        if len(self._layers) == 1:
            del self.fields["dimension"]


def import_form(project: Project, data: Any, initial: dict[str, Any] | None = None) -> ImportForm:
    return (StudyImportForm if project.ranks else ImportForm)(project, data, initial)


class ExportForm(forms.Form):
    format = forms.ChoiceField(label=_("Format"), choices=EXPORT_FORMATS, widget=forms.RadioSelect)
    annotator = forms.ChoiceField(label=_("What to export"), required=False)
    layers = forms.MultipleChoiceField(label=_("Layers"), widget=forms.CheckboxSelectMultiple)

    def __init__(self, project: Project, data: Any) -> None:
        shapes = {layer.name: layer.scheme().kind.shape for layer in project.layers.all()}
        usual = {Shape.SPANS: "conll2003", Shape.FIELD: "xlsx", Shape.MENTIONS: "conll2012"}
        suited = (
            {"jsonl"}
            if Shape.RELATIONS in shapes.values()
            else {usual.get(shape, "conllu") for shape in shapes.values()}
        )
        super().__init__(
            data, initial={"format": suited.pop() if len(suited) == 1 else "conllu", "layers": list(shapes)}
        )
        names = project.members.order_by("name").values_list("name", flat=True)
        work = [(name, _("The work of %(name)s") % {"name": name}) for name in names]
        everyone = _("Everyone's judgments") if project.ranks else _("Gold")
        self.fields["annotator"].choices = [("", everyone), *work]  # type: ignore[attr-defined]
        self.fields["layers"].choices = [(name, name) for name in shapes]  # type: ignore[attr-defined]
        self._layers = len(shapes)
        self._columns = {
            f"column_{layer.pk}": layer.name for layer in project.layers.all() if layer.scheme().names == (layer.name,)
        }
        if project.ranks:
            self.fields["format"].choices = [each for each in EXPORT_FORMATS if each[0] in judgments.FORMS]  # type: ignore[attr-defined]
            self.fields["layers"].label, self.initial["format"], self._columns = _("Dimensions"), "csv", {}
        for key, name in self._columns.items():
            self.fields[key] = forms.CharField(
                label=name,
                required=False,
                max_length=60,
                widget=forms.TextInput({"list": "columns", "placeholder": name}),
            )

    def clean(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        if len(given.get("layers", ())) == self._layers:
            given["layers"] = []  # all that the format can hold
        columns = {layer: given.pop(key, "") for key, layer in self._columns.items()}
        return given | {"columns": {layer: name for layer, name in columns.items() if name}}

    def columns(self) -> list[forms.BoundField]:
        return [self[key] for key in self._columns]

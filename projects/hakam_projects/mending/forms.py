from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from hakam_corpus.kinds.base import LONGEST_LABEL
from hakam_projects.mending.texts import ACTIONS
from hakam_projects.projects.models import Layer, Sentence


class RelabelForm(forms.Form):
    label = forms.ChoiceField(label=_("Label"))
    to = forms.CharField(
        label=_("Becomes"),
        required=False,
        max_length=LONGEST_LABEL,
        widget=forms.TextInput({"list": "labels", "autocomplete": "off"}),
        help_text=_(
            "A new name renames it. Another label's name merges the two. "
            "Leave it empty to retire the label, and remove what has it."
        ),
    )

    def __init__(self, data: Any, layer: Layer) -> None:
        super().__init__(data)
        self.fields["label"].choices = [(each["name"], each["name"]) for each in layer.labels]  # type: ignore[attr-defined]

    def clean_to(self) -> str:
        return " ".join(self.cleaned_data["to"].split())


class SentenceForm(forms.Form):
    word = forms.TypedChoiceField(
        label=_("Word"), coerce=int, empty_value=None, required=False, widget=forms.RadioSelect
    )
    action = forms.ChoiceField(label=_("What to do"), choices=ACTIONS, initial="respell", widget=forms.RadioSelect)
    text = forms.CharField(
        label=_("As it should be"), required=False, max_length=200, help_text=_("To split keldimi, type keldi mi.")
    )
    edition = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, data: Any, sentence: Sentence) -> None:
        super().__init__(data, initial={"edition": sentence.edition})
        self.fields["word"].choices = list(zip(sentence.words.ids, sentence.words.forms, strict=True))  # type: ignore[attr-defined]

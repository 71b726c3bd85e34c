"""What the guidelines say of each label."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from hakam_projects.guidelines.models import Wording
from hakam_projects.projects.models import Layer

PARTS = {"definition": _("Definition"), "examples": _("Examples"), "edge_cases": _("Edge cases")}
LONGEST = 20_000  # characters of one part

Note = dict[str, str]


def of(wording: Wording, layer: Layer) -> dict[str, Note]:
    """By today's labels: notes follow a label that was renamed or merged."""
    names, found = {label["name"] for label in layer.labels}, dict[str, Note]()
    for written, note in wording.notes.get(str(layer.pk), {}).items():
        if (name := written if written in names else layer.renamed.get(written)) in names:
            own = found.setdefault(name, {})
            own |= {part: f"{own.get(part, '')}\n\n{text}".strip() for part, text in note.items()}
    return found


def write(wording: Wording, layer: Layer, label: str, parts: Mapping[str, str]) -> None:
    """Replace the given parts of a label's note."""
    if label not in layer.scheme().labels:
        raise ValidationError({"label": _("Choose one of the layer's labels.")})
    found = of(wording, layer)
    note = found.pop(label, {}) | {part: text.replace("\r\n", "\n").strip() for part, text in parts.items()}
    if any(len(text) > LONGEST for text in note.values()):
        raise ValidationError({"label": _("A note may have at most %(most)d characters.") % {"most": LONGEST}})
    found[label] = {part: note[part] for part in PARTS if note.get(part)}
    own = {name: each for name, each in found.items() if each}
    wording.notes = {key: each for key, each in (wording.notes | {str(layer.pk): own}).items() if each}

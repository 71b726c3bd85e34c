"""A layer's labels as people see them: name, description, colour and key."""

import re
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from hakam_corpus.document import BLANK
from hakam_corpus.kinds.base import LONGEST_LABEL, MOST_LABELS, Kind
from hakam_projects.database import pack

# Keys are physical positions, named after a US keyboard. 0 means "nothing here".
KEYS = "abcdefghijklmnopqrstuvwxyz123456789.,;"
COLOURS = (
    "#2f7ed8", "#e0681b", "#2e9e5b", "#c23f8e", "#8a5cd6", "#b38b00", "#0f9ba8", "#d64545", "#6b8e23",
    "#a0693c", "#5666d6", "#d1609c", "#3b8f82", "#9a4fb0", "#c27c2c", "#5d7f9e", "#7d7d7d",
)  # fmt: skip
LONGEST_DESCRIPTION = 1000

Label = dict[str, str]


def tidy(labels: list[dict[str, Any]], kind: Kind) -> list[Label]:
    """Checked labels. One that names no colour gets one, and one that names no key gets a free one."""
    if len(labels) > MOST_LABELS:
        raise ValidationError({"labels": _("A layer holds at most %(most)d labels.") % {"most": MOST_LABELS}})
    taken = {(label.get("key") or "").lower() for label in labels}
    free = [key for key in KEYS if kind.keyed and key not in taken]
    result: list[Label] = []
    for index, given in enumerate(labels):
        name = " ".join(given.get("name", "").split())
        key = given.get("key")
        if key is None:
            key = next((key for key in [*name.lower(), *free] if key in free), "")
            free = [other for other in free if other != key]
        colour = given.get("colour") or COLOURS[index % len(COLOURS)]
        label = {
            "name": name,
            "description": given.get("description", ""),
            "colour": colour.lower(),
            "key": key.lower(),
        }
        if problem := _problem(label, result):
            raise ValidationError({"labels": f"{name[:LONGEST_LABEL]}: {problem}"})
        result.append(label)
    return result


def worded(wording: dict[str, str], kind: Kind) -> dict[str, str]:
    """Checked wording for the kind's prompts. One that is left empty keeps the editor's own."""
    if not wording.keys() <= kind.prompts.keys():
        cause = _("This kind takes wording for: %(names)s.") % {"names": ", ".join(kind.prompts) or _("nothing")}
        raise ValidationError({"wording": cause})
    if any(len(text) > LONGEST_DESCRIPTION or "\0" in text for text in wording.values()):
        cause = _("A question is plain text of at most %(most)d characters.") % {"most": LONGEST_DESCRIPTION}
        raise ValidationError({"wording": cause})
    return {name: text.strip() for name, text in wording.items() if text.strip()}


def mention(label: str) -> str:
    """What the stored form of any value with this label contains. Case=Dat may be stored as Case=Acc,Dat."""
    return pack(label.rpartition("=")[2] or label)[1:-1]


def _problem(label: Label, earlier: list[Label]) -> str:
    if not 0 < len(label["name"]) <= LONGEST_LABEL or label["name"] == BLANK:
        return _("A label needs 1 to %(most)d characters.") % {"most": LONGEST_LABEL}
    if len(label["description"]) > LONGEST_DESCRIPTION:
        return _("A description may have at most %(most)d characters.") % {"most": LONGEST_DESCRIPTION}
    if not re.fullmatch("#[0-9a-f]{6}", label["colour"]):
        return _("Give the colour like #2f7ed8.")
    if label["key"] not in ["", *KEYS]:
        return _("A key is one Latin letter, a digit from 1 to 9, a full stop, a comma or a semicolon.")
    for other in earlier:
        if other["name"] == label["name"]:
            return _("Two labels have this name.")
        if other["key"] == label["key"] != "":
            return _("Its key is also that of %(other)s.") % {"other": other["name"]}
    return ""

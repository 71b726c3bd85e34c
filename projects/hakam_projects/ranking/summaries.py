"""What an import into a study did, in figures and in sentences. Pages and commands say the same."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from hakam_projects.exchange.importing import SAMPLE


@dataclass
class Report:
    items: int = 0
    added: int = 0  # items; the others were there already
    tuples: int = 0  # that the design made
    judgments: int = 0
    irregular: int = 0
    counts: Counter[str] = field(default_factory=Counter)  # of judgments: stored, replaced and unchanged
    textless: list[str] = field(default_factory=list)
    sample: list[list[dict[str, Any]]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def summary(self) -> list[str]:
        counts = {name: self.counts[name] for name in ("stored", "replaced", "unchanged")}
        figures = vars(self) | counts | {"count": len(self.textless), "names": ", ".join(self.textless[:SAMPLE])[:300]}
        lines = {
            _("Items: %(items)d, of which %(added)d are new."): self.items,
            _(
                "Judgments: %(judgments)d. New or changed: %(stored)d, of which %(replaced)d replace an earlier one. "
                "Already in the study: %(unchanged)d."
            ): self.judgments,
            _(
                "Judgments with an item twice, or one item as best and worst: %(irregular)d. "
                "Counting takes them as they stand, and the models leave them out."
            ): self.irregular,
            _(
                "Items that the study has no text for, and shows by their ids: %(count)d, such as %(names)s. "
                "The design leaves them out until a file of items has them."
            ): self.textless,
            _("New tuples in the design: %(tuples)d."): self.tuples,
        }
        return [line % figures for line, holds in lines.items() if holds] + self.notes

"""A free text for each word, such as its lemma."""

from typing import TYPE_CHECKING, Any

from hakam_corpus.document import BLANK, Passage
from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds.base import Scheme
from hakam_corpus.kinds.words import PerWord
from hakam_corpus.translation import gettext as _
from hakam_corpus.translation import gettext_noop

if TYPE_CHECKING:
    from hakam_corpus.measuring.tallies import Tally

LONGEST = 1000


class Texts(PerWord):
    name = "text"
    title = gettext_noop("A text for each word, such as its lemma")
    editor = "hakam/editors/texts.js"
    options = {"optional": gettext_noop("Words may be left without one")}
    widening = tuple(options)
    labelled = False

    def checked(self, cell: Any, passage: Passage, scheme: Scheme) -> str | None:
        if not isinstance(cell, str) or len(cell) > LONGEST or "\0" in cell:
            raise AnswerError(_("Each word takes a text of at most %(most)d characters.") % {"most": LONGEST})
        return " ".join(cell.split()) or None

    def tally(self, scheme: Scheme) -> "Tally":
        """With as many categories as words, chance agreement is nil, so the plain share is the headline."""
        from hakam_corpus.measuring.tallies import Rated

        return Rated(self.labelling, "open", headline="observed_agreement")

    def irregular(self, value: Any, passage: Passage) -> list[str]:
        forms = passage.words.forms
        return [] if len(value) + forms.count(BLANK) >= len(forms) else list(super().irregular(value, passage))

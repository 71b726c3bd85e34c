"""What a mend does, in a sentence. Pages and commands say the same."""

from django.utils.translation import gettext as _

from hakam_projects.mending.following import Affected


def of(affected: Affected) -> str:
    said = _("Answers that change: %(answers)d. Gold that changes: %(gold)d. Items that go for review: %(review)d.")
    if affected.reopened:
        said += " " + _("Answers that become drafts, since they cover only one of the sentences: %(reopened)d.")
    if affected.dropped:
        said += " " + _("Labels, spans or mentions that give way to the one before them: %(dropped)d.")
    if affected.withdrawn:
        said += " " + _("Gold that is withdrawn, since only one of the sentences has it: %(withdrawn)d.")
    if affected.among:
        said += " " + _("These counts are for the first %(among)d sentences. The change is made in all of them.")
    return said % vars(affected)

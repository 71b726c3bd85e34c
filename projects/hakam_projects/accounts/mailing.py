"""Mail about an account. It is sent by a job, so that no page waits for it or betrays who has an account."""

from django.conf import settings
from django.core.mail import send_mail
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from hakam_corpus.progress import Progress
from hakam_projects.accounts import links
from hakam_projects.accounts.models import User
from hakam_projects.languages import speaking


def possible() -> bool:
    """A link in a mail must not take its host from a request, which anyone can send."""
    return bool(settings.HAKAM_MAILS and settings.HAKAM_URL)


def link_job(user_id: int, progress: Progress) -> None:
    user = User.objects.filter(pk=user_id, is_active=True).exclude(email="").first()
    if user is None or not possible():
        return
    with speaking(user.mail_language or get_language() or "en"):  # a newcomer gets the inviter's
        _send_link(user)


def _send_link(user: User) -> None:
    if user.last_login or user.has_usable_password():
        subject, why = (
            _("A new password for Hakam"),
            _("Someone asked for a new password. If it was not you, do nothing."),
        )
    else:
        subject, why = _("Your account on Hakam"), _("You have been invited to annotate on Hakam.")
    how = _("Your name there is %(name)s. Choose a password at this link, once and within 7 days:")
    lines = [why, how % {"name": user.username}, f"{settings.HAKAM_URL}/{links.password_path(user)}"]
    if links.through_university() and not user.has_usable_password():
        lines.append(_("Or sign in with your university account at %(site)s/") % {"site": settings.HAKAM_URL})
    send_mail(subject, "\n\n".join(lines) + "\n", None, [user.email])

from datetime import timedelta

from django.utils import timezone

from hakam_projects.jobs.models import Job
from tests.projects.access import ANYONE, DENIED, HIDDEN, LEADS, SIGN_IN

ADMINISTRATORS = (DENIED, DENIED, DENIED, DENIED, SIGN_IN)
UNLESS_SET_UP = (HIDDEN,) * 5

RULES = {
    **{name: {"get": ANYONE} for name in ["health", "ready"]},
    "forgotten": {"get post": ANYONE},
    **{name: {"get post": UNLESS_SET_UP} for name in ["oidc", "oidc-return"]},
    **{
        name: {"get post": ADMINISTRATORS}
        for name in ["administration", "retry-job", "administer-accounts", "administer-account", "audit-log"]
    },
    **{name: {"get post": LEADS} for name in ["project-log", "invite-class"]},
    "jobs": {"get post": LEADS},
    "cancel-job": {"post": LEADS},
    "api-jobs": {"get": LEADS},
    "api-job": {"delete": LEADS},
    "api-class": {"post": LEADS},
}


def furnish(made):
    later = timezone.now() + timedelta(days=1)  # so that `run_jobs` does not take it for a fault of the test
    return {
        "job": Job.objects.create(kind="refresh", subject=0, state="failed", due_at=later).pk,
        "job_id": Job.objects.create(kind="refresh", subject=made.project.pk, state="done").pk,
        "account": made.lead.user.pk,
    }

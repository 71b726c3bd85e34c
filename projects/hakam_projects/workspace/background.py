"""A project's background work, as its leads watch and cancel it."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from hakam_projects.coaching.models import Resending
from hakam_projects.exchange.models import Export, Import
from hakam_projects.jobs import progress, queue
from hakam_projects.jobs.models import Job
from hakam_projects.projects.models import Project
from hakam_projects.releases.models import Trial

BRIEF = timedelta(seconds=2)  # work that ends sooner is not worth a bar
MOST = 20


class Work(NamedTuple):
    title: Any
    subjects: Callable[[Project], QuerySet] | None = None  # unless its subject is the project itself

    def of(self, project: Project) -> Q:
        return Q(subject__in=self.subjects(project).values("pk")) if self.subjects else Q(subject=project.pk)


WORK = {
    "import": Work(_("Importing"), lambda project: Import.objects.filter(member__project=project)),
    "judgments": Work(_("Importing"), lambda project: Import.objects.filter(member__project=project)),
    "export": Work(_("Exporting"), lambda project: Export.objects.filter(member__project=project)),
    "refresh": Work(_("Comparing the answers")),
    "progress": Work(_("Counting the work")),
    "agreement": Work(_("Measuring agreement")),
    "selection": Work(_("Measuring agreement"), lambda project: project.measurements.all()),
    "analyses": Work(_("Preparing suggestions")),
    "indexing": Work(_("Preparing the search")),
    "consistency": Work(_("Checking consistency"), lambda project: project.layers.all()),
    "screening": Work(_("Running the rules"), lambda project: project.tasks.all()),
    "resending": Work(_("Sending items back"), lambda project: Resending.objects.filter(layer__project=project)),
    "relabel": Work(_("Changing a label"), lambda project: project.mends.all()),
    "layer change": Work(_("Changing a layer"), lambda project: project.mends.all()),
    "ranking": Work(_("Scoring the study")),
    "corpus check": Work(_("Checking the corpus")),
    "release": Work(_("Making a release"), lambda project: project.releases.all()),
    "trial": Work(_("Testing on a release"), lambda project: Trial.objects.filter(release__project=project)),
}


def under_way(project: Project) -> list[dict[str, Any]]:
    """What runs or is due. Figures that rest before their next refresh are not under way."""
    now = timezone.now()
    due = Job.objects.filter(Q(state=Job.State.RUNNING) | Q(state=Job.State.QUEUED, due_at__lte=now + BRIEF))
    own = Q()
    for kind in WORK.keys() & set(due.values_list("kind", flat=True).distinct()):
        own |= Q(WORK[kind].of(project), kind=kind)
    return [
        {
            "id": job.pk,
            "kind": job.kind,
            "title": WORK[job.kind].title,
            "state": "cancelling" if progress.stopping(job.pk) else job.state,
            "progress": progress.of(job.pk),
            "long": (job.started_at or job.due_at) < now - BRIEF,
        }
        for job in (due.filter(own).order_by("id")[:MOST] if own else ())
    ]


def cancel(project: Project, job_id: int) -> None:
    """One that has ended meanwhile is left as it is."""
    job = Job.objects.filter(pk=job_id, kind__in=WORK).first()
    if not job or not Job.objects.filter(WORK[job.kind].of(project), pk=job_id).exists():
        raise Http404
    queue.cancel(job)

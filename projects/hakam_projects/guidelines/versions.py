"""Reading, publishing and showing guidelines."""

from django.db import transaction
from django.utils.safestring import SafeString

from hakam_projects.guidelines.models import Guideline
from hakam_projects.projects import corpus
from hakam_projects.projects.models import Member, Project


def current(project: Project) -> Guideline:
    """Version 0, with no text, until a lead writes some."""
    return project.guidelines.order_by("-version").first() or Guideline(project=project, version=0)


@transaction.atomic
def publish(project: Project, text: str, author: Member | None) -> Guideline:
    corpus.lock(project)
    last, text = current(project), text.replace("\r\n", "\n")
    return last if last.text == text else project.guidelines.create(version=last.version + 1, text=text, author=author)


def as_html(text: str) -> SafeString:
    """HTML in the text stays text, and no image is fetched from another site."""
    from markdown_it import MarkdownIt

    return SafeString(MarkdownIt("js-default").disable("image").render(text))

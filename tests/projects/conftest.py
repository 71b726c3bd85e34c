"""A department inside the test's transaction, reached through the commands and the API."""

import json
import re
from datetime import timedelta
from itertools import count

import pytest
from django.utils import timezone
from rest_framework.test import APIClient

from hakam_projects.accounts import tokens
from hakam_projects.accounts.models import User
from hakam_projects.jobs import running
from hakam_projects.jobs.models import Job
from hakam_projects.projects import members
from hakam_projects.projects.models import Project, Role
from tests.support.files import jsonl, read_jsonl


def run_jobs():
    """What a worker would do, without waiting for the short delays."""
    soon = Job.objects.filter(due_at__lt=timezone.now() + timedelta(hours=1))
    while job := soon.filter(state=Job.State.QUEUED).order_by("id").first():
        running.run(job.pk)
    assert not list(soon.exclude(state=Job.State.DONE).values_list("kind", "error"))


class Person(APIClient):
    def __init__(self, name, slug):
        super().__init__()
        self.user = User.objects.get_or_create(username=name)[0]
        self.slug, self.default_format = slug, "json"
        self.credentials(HTTP_AUTHORIZATION=f"Token {tokens.issue(self.user)}")
        self.force_login(self.user)

    def call(self, method, path, body=None, status=200):
        where = path if re.match(r"assignments/\d", path) else f"projects/{self.slug}/{path}"
        response = getattr(self, method)(f"/api/v1/{where}", body)
        assert response.status_code == status, response.content
        return response.json() if response.content else None

    def page(self, path, form=None, status=200):
        url = f"/p/{self.slug}/{path}"
        response = self.get(url) if form is None else self.post(url, form, format="multipart", follow=True)
        assert response.status_code == status
        return response.content.decode()

    def next(self, status=200, **body):
        return self.call("post", "next/", body, status)

    def submit(self, assignment, answer, revision=None, status=200, **more):
        revision = assignment["revision"] if revision is None else revision
        return self.call(
            "post", f"assignments/{assignment['id']}/submit/", {"revision": revision, "answer": answer, **more}, status
        )

    def answer(self, *answers):
        """Answer the next items in turn, and return their assignments."""
        done = []
        for answer in answers:
            done.append(self.next())
            self.submit(done[-1], answer)
        return done

    def dispute(self, query="", status=200, **body):
        return self.call("post", f"disputes/next/?{query}", body, status)

    def refer(self, item, action, comment="", status=200):
        return self.call("post", f"disputes/{item}/refer/", {"action": action, "comment": comment}, status)

    def decide(self, dispute, answer, status=200, **more):
        body = {"version": dispute["version"], "answer": answer, **more}
        return self.call("post", f"disputes/{dispute['item']['id']}/decide/", body, status)


class Study:
    """One project."""

    def __init__(self, hakam, write, slug, template, overlap):
        self.hakam, self.write, self.slug = hakam, write, slug
        hakam("project", "create", slug, "--template", template, "--overlap", overlap)
        self.lead = self.person("lead", "lead")

    @property
    def project(self):
        return Project.objects.get(slug=self.slug)

    def person(self, name, *roles):
        person = Person(name, self.slug)
        for role in roles or ["annotator"]:
            members.add(self.project, name, Role(role))
        return person

    def load(self, content, *flags, name="given.jsonl", status=0):
        """Import a path, a file's text, or a list of texts or records."""
        if isinstance(content, list):
            content = jsonl(*({"text": each} if isinstance(each, str) else each for each in content))
        path = self.write(name, content) if isinstance(content, str) else content
        return self.hakam("import", self.slug, path, *flags, status=status).output

    def set(self, *settings):
        self.hakam("project", "set", self.slug, *settings)

    def work(self, **answers):
        """Import each person's records."""
        for name, records in answers.items():
            self.load(records, "--annotator", name)

    def export(self, extension, *flags, status=0):
        path = self.write(f"exported.{extension}", "")
        self.notes = self.hakam("export", self.slug, "--output", path, *flags, status=status).stderr
        return read_jsonl(path) if extension == "jsonl" else path.read_bytes().decode()

    def status(self, *names):
        counts = json.loads(self.hakam("project", "status", self.slug, "--json").stdout)
        return tuple(counts[name] for name in names or ("items", "annotations", "gold", "disputed"))

    def agreement(self):
        run_jobs()
        return self.lead.call("get", "agreement/")["layers"]

    def layer(self, name):
        return next(
            layer for task in self.lead.call("get", "")["tasks"] for layer in task["layers"] if layer["name"] == name
        )

    def change_layer(self, name, /, status=200, **changes):
        return self.lead.call("patch", f"layers/{self.layer(name)['id']}/", changes, status)

    def add_layer(self, name, kind, labels, status=201, **more):
        body = {"name": name, "kind": kind, "labels": [{"name": label} for label in labels], **more}
        added = self.lead.call("post", "layers/", body, status)
        run_jobs()
        return added


@pytest.fixture(autouse=True)
def migrated(monkeypatch):
    """Finding that out again would be most of each command's time."""
    monkeypatch.setattr("hakam.cli.database._migrate", lambda: None)


@pytest.fixture
def study(db, hakam, write):
    numbers = count(1)

    def make(template, texts=None, overlap=2):
        made = Study(hakam, write, f"study{next(numbers)}", template, overlap)
        if texts:
            made.load(texts)
        return made

    return make

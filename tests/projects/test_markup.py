"""What people type stays text: in every page, download, header and mail."""

import csv
import io
from html.parser import HTMLParser

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from hakam_projects.accounts.models import User
from hakam_projects.quality import alerts
from tests.projects.best_worst import judge
from tests.projects.conftest import run_jobs
from tests.projects.furniture import furnished, patterns
from tests.support.files import jsonl
from tests.support.installation import stack_under_test

__test__ = not stack_under_test()  # one stack is enough for these

MARKUP = "=1+1\"'><evil evil=1></textarea></script><evil>"
LINKS = "\n\n[a](javascript:evil) ![b](https://evil.example/b.png) <javascript:evil>"
FILE = '../=1+1"; <evil> \u202e.jsonl'
# Free text that a person can set, whether or not the steps below happen to.
TYPED = {
    *("name", "text", "reason", "comment", "skip_reason", "explanation", "summary", "outcome", "error", "detail"),
    *("file", "address", "version", "licence", "email", "actor_name", "person_name", "group"),
}


class Reading(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.faults = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        address = given.get("href") or given.get("src") or ""
        if tag == "evil" or "evil" in given or address.startswith(("javascript:", "https://evil")):
            self.faults.append(self.get_starttag_text())
        inline = tag == "script" and "src" not in given and given.get("type") != "application/json"
        if inline or any(name.startswith(("on", "hx-on")) for name in given):  # which the policy would block
            self.faults.append(self.get_starttag_text())


def marked_up(study):
    made, annotator, values = furnished(study)
    lead, label = made.lead, MARKUP
    annotator.call("post", "guidelines/acknowledge/", status=204)
    labels = [*made.layer("sentiment")["labels"], {"name": label, "description": MARKUP}]
    made.change_layer("sentiment", labels=labels)
    for number, answer in enumerate((label, "positive")):
        records = [
            {"id": f"{MARKUP}{n}", "text": f"{MARKUP} {n}", "sentiment": answer, MARKUP: MARKUP} for n in range(3)
        ]
        upload = {"file": SimpleUploadedFile(FILE, jsonl(*records).encode()), "annotator": f"{MARKUP}{number}"}
        values["import_id"] = lead.post(f"/api/v1/projects/{made.slug}/imports/", upload, format="multipart").json()[
            "id"
        ]
        run_jobs()
    dispute = lead.dispute()
    lead.decide(dispute, {"sentiment": label}, reason=MARKUP)
    lead.refer(lead.dispute()["item"]["id"], "deferred", MARKUP)
    annotator.call("post", f"assignments/{annotator.next()['id']}/skip/", {"reason": MARKUP})
    values["version"] = lead.call("put", "guidelines/", {"text": MARKUP + LINKS, "summary": MARKUP})["version"]
    note = dict.fromkeys(["definition", "examples", "edge_cases"], MARKUP + LINKS)
    made.project.guidelines.update(notes={str(values["layer_id"]): {label: note}})
    annotator.call("post", "guidelines/acknowledge/", status=204)
    values["item_id"], values["pattern"] = dispute["item"]["id"], dispute["points"][0]["pattern"]
    values["sentence_id"] = made.project.sentences.last().pk
    for model in apps.get_models():
        if model._meta.app_label not in ("auth", "contenttypes", "jobs") and model.__name__ not in KEPT:
            for field in model._meta.concrete_fields:
                if field.name in TYPED and field.get_internal_type() in ("CharField", "TextField"):
                    model.objects.update(**{field.name: MARKUP})
    return made, annotator, values


KEPT = ("Layer", "Task", "Member", "Sentence", "Guideline", "Import", "Export", "Unit")  # set above, or plain by rule


def ranked(study):
    made = study("bws", [{"id": f"{MARKUP}{number}", "text": f"{MARKUP} {number}"} for number in range(5)])
    made.change_layer("quality", wording=dict.fromkeys(["question", "best", "worst"], MARKUP))
    judge(annotator := made.person("annotator"))
    run_jobs()
    return made, annotator, {"slug": made.slug, "layer_id": made.layer("quality")["id"], "file": "scores.tsv"}


@pytest.mark.parametrize(
    "make, showing",
    [
        (marked_up, {"history", "disputes", "cases", "import", "guidelines", "audit-log", "api-decisions"}),
        (ranked, {"ranking", "api-tuples", "api-scores-file"}),
    ],
)
@pytest.mark.long
def test_pages_downloads_and_headers(study, make, showing):
    made, annotator, values = make(study)
    User.objects.filter(pk=made.lead.user.pk).update(is_superuser=True)
    queries = ["", f"?q={MARKUP}&first={MARKUP}&second={MARKUP}&label={MARKUP}&next={MARKUP}&annotator={MARKUP}"]
    faults, shown = [], set()
    for pattern in patterns():
        if not set(pattern.pattern.converters) <= set(values) or pattern.name == "api-schema":
            continue
        for variant in [{}, {"file": "measures.svg"}, {"file": "confusion.svg"}][
            : 1 + 2 * ("file" in str(pattern.pattern))
        ]:
            url = reverse(pattern.name, kwargs={name: (values | variant)[name] for name in pattern.pattern.converters})
            for person, query in [(made.lead, queries[0]), (made.lead, queries[1]), (annotator, queries[0])]:
                response = person.get(url + query)
                text, kind = response.getvalue().decode(errors="replace"), response.get("Content-Type", "")
                found = Reading(text).faults if "html" in kind or "svg" in kind else []
                found += formulas(text) if "csv" in kind or ".csv" in response.get("Content-Disposition", "") else []
                found += formulas(text, "\t") if ".tsv" in response.get("Content-Disposition", "") else []
                assert response["X-Content-Type-Options"] == "nosniff" and response["Content-Security-Policy"]
                faults += [(pattern.name, each) for each in found]
                shown.update([pattern.name] * ("evil" in text and not query))
    assert faults == []
    assert showing <= shown


def formulas(text, separator=","):
    rows = csv.reader(io.StringIO(text.lstrip("\ufeff"), newline=""), delimiter=separator)
    return [cell for row in rows for cell in row if cell.startswith("=")]


def test_exported_tables_file_names_and_mail(study, settings, mailoutbox):
    made, _annotator, _values = marked_up(study)
    for name, separator in (("csv", ","), ("tsv", "\t")):
        export = made.lead.call(
            "post", "exports/", {"format": name, "annotator": f"{MARKUP}0", "allow_loss": True}, 202
        )
        run_jobs()
        response = made.lead.get(f"/api/v1/projects/{made.slug}/exports/{export['id']}/file/")
        text = response.getvalue().decode()
        assert "<evil" in text and formulas(text, separator) == []
        assert not set("<>\\/\r\n") & set(response["Content-Disposition"])
    assert not list(settings.HAKAM_HOME.rglob("*evil*"))

    settings.HAKAM_MAILS = True
    User.objects.update(email="lead@example.org")
    project = made.project
    project.name = f"{MARKUP}\r\nBcc: evil@example.org"
    project.tasks.get().alerts.create(kind="paused", member=project.members.get(name=f"{MARKUP}0"))
    alerts.mail(project)
    message = mailoutbox[-1].message()
    assert MARKUP in mailoutbox[-1].body and message.get_content_type() == "text/plain" and "Bcc" not in message

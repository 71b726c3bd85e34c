"""No page or call makes more queries as a project, or the server, grows."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from hakam_projects.accounts.models import User
from hakam_projects.audit.models import Record
from hakam_projects.projects.models import Member
from tests.projects.conftest import run_jobs
from tests.projects.furniture import furnished, patterns
from tests.projects.test_access import RULES

QUERIES = {"search": "?words=gap", "api-search": "?words=gap", "sentences": "?q=gap", "api-sentences": "?q=gap"}
MOST = 40


def grow(study, made, annotator, turn, size):
    """More of everything that a page lists."""
    texts = [f"Gap {turn} {number}." for number in range(4 * size)]
    made.load(texts)
    annotator.call("post", "guidelines/acknowledge/", status=204)
    for number, assignment in enumerate(annotator.answer(*[{"sentiment": "negative"}] * 2 * size)):
        annotator.call("post", f"assignments/{assignment['id']}/flag/", {"text": f"Why {number}?"}, 201)
    annotator.call("post", f"assignments/{annotator.next()['id']}/skip/", {"reason": "Unclear."})
    for number in range(size):
        study("ner").person(annotator.user.username)
        made.person(name := f"person-{turn}-{number}")
        made.load([{"text": text, "sentiment": "positive"} for text in texts], "--annotator", name)
        made.load([{"text": f"Mashq {name}.", "sentiment": "positive"}], "--practice")
        made.lead.decide(made.lead.dispute(), {"sentiment": "positive"}, reason="It praises.")
        made.lead.call("post", "invitations/", {"role": "adjudicator"}, 201)
        made.lead.call("post", "exports/", {"format": "csv"}, 202)
    run_jobs()


def counted(users, values):
    found, clients = {}, [Client() for _user in users]
    for client, user in zip(clients, users, strict=True):
        client.force_login(user)
    for pattern in patterns():
        names = pattern.pattern.converters
        if "get" in " ".join(RULES[pattern.name]) and values.keys() >= names.keys() and pattern.name != "api-schema":
            url = reverse(pattern.name, kwargs={name: values[name] for name in names}) + QUERIES.get(pattern.name, "")
            for client, user in zip(clients, users, strict=True):
                if pattern.name == "api-items":  # the first reading logs each person whose work it shows
                    client.get(url)
                with CaptureQueriesContext(connection) as captured:
                    status = client.get(url).status_code
                if status == 200:
                    found[pattern.name, user.username] = len(captured)
    return found


@pytest.mark.long
def test_every_page_and_call_makes_a_fixed_number_of_queries(study):
    made, annotator, values = furnished(study)
    made.lead.user.is_superuser = True
    made.lead.user.save()
    counts = []
    for turn, size in enumerate((2, 4)):
        grow(study, made, annotator, turn, size)
        counts.append(counted([made.lead.user, annotator.user], values))
    few, many = counts
    assert len(few) > 100
    assert {name: (few[name], many[name]) for name in few if many[name] > few[name]} == {}
    assert {name: count for name, count in many.items() if count > MOST} == {}


def test_a_longer_class_list_takes_no_more_queries(study):
    made, counts = study("pos"), []
    for size in (3, 3, 30):
        known = [User.objects.create_user(f"known{len(counts)}-{each}").username for each in range(size)]
        people = [*known, *(f"new{len(counts)}-{each}" for each in range(size))]
        with CaptureQueriesContext(connection) as queries:
            invited = made.lead.call("post", "class/", {"people": "\n".join(people).upper()})
        counts.append(len(queries))
        assert [each["new"] for each in invited] == [False] * size + [True] * size
    assert counts[2] == counts[1]
    assert Member.objects.filter(annotator=True, lead=False).count() == 72
    assert Record.objects.filter(detail="none → annotator", actor_name="lead").count() == 72

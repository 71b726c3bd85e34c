import random
from datetime import timedelta

import pytest
from django.core import mail
from django.db.models import F
from django.utils import timezone

from hakam_projects.accounts.models import User
from hakam_projects.annotation.models import Annotation
from hakam_projects.jobs import running
from hakam_projects.jobs.models import Job
from tests.projects.conftest import run_jobs

LABELS = ["negative", "neutral", "positive"]


def alerts(made):
    run_jobs()
    return sorted((each["kind"], each["text"].split()[0]) for each in made.lead.call("get", "alerts/")["results"])


def slow_down(name):
    for at, each in enumerate(Annotation.objects.filter(assignment__member__name=name).order_by("-id")):
        Annotation.objects.filter(pk=each.pk).update(created_at=timezone.now() - timedelta(seconds=5 * at))


@pytest.mark.parametrize("sorted_corpus", [False, True])
def test_fast_and_constant_answering(study, sorted_corpus):
    made = study("sentiment", [f"Bu juda uzun bir gap edi {n}" for n in range(31)])
    made.person("hasty").answer(*[{"sentiment": "neutral"}] * 30)
    made.person("careful").answer(*({"sentiment": LABELS[1 if sorted_corpus else n % 3]} for n in range(30)))
    slow_down("careful")
    assert alerts(made) == [("constant", "hasty")] * (not sorted_corpus) + [("fast", "hasty")]


def test_a_person_who_drifts_from_the_rest(study):
    made, dice = study("sentiment", overlap=3), random.Random(1)
    for name, slips in (("a", 0.03), ("b", 0.03), ("c", 0.5)):
        made.person(name)
        labels = (dice.choice(LABELS) if dice.random() < slips else LABELS[n % 3] for n in range(150))
        made.load([{"text": f"Matn {n}", "sentiment": label} for n, label in enumerate(labels)], "--annotator", name)
    assert alerts(made) == [("drift", "c")]
    [alert] = made.lead.call("get", "alerts/")["results"]
    assert alert["link"].endswith("?annotator=c")
    made.lead.call("delete", f"alerts/{alert['id']}/", status=204)
    made.set("trend_step=50")
    assert alerts(made) == []


def test_a_stalled_task_is_noticed_with_nobody_there_and_mail_is_tried_again(study, settings, monkeypatch, mailoutbox):
    settings.HAKAM_MAILS = True
    made = study("sentiment", ["Bir.", "Ikki."])
    User.objects.filter(username="lead").update(email="lead@example.org")
    person = made.person("ali")
    person.answer({"sentiment": "neutral"})
    assert alerts(made) == []
    Annotation.objects.update(created_at=F("created_at") - timedelta(days=8))
    with monkeypatch.context() as patch:
        patch.setattr(type(mail.get_connection()), "send_messages", lambda *_: open("/no/such/server"))  # noqa: SIM115, PTH123
        running.run(Job.objects.get(kind="stalling").pk)
    assert alerts(made) == [("stalled", "sentiment")] and not mailoutbox
    assert "has stalled" in made.hakam("project", "team", made.slug).stderr and len(mailoutbox) == 1
    person.answer({"sentiment": "neutral"})
    assert alerts(made) == []

"""A lead's change commits after a save has been checked, and before it is written."""

import pytest

from hakam_projects.annotation import answers
from tests.projects.conftest import run_jobs
from tests.support.files import span


@pytest.mark.parametrize(
    "change, label",
    [
        (["label", "entities", "PER", "--to", "NAME"], "NAME"),
        (["text", "Temur", "respell", 1, "Amirxon"], None),
        (["label", "entities", "LOC", "--to", "PLACE"], "PER"),
    ],
)
def test_the_save_is_checked_again(study, hakam, monkeypatch, change, label):
    made = study("ner", ["Amir Temur keldi."], overlap=1)
    held, screened = (ali := made.person("ali")).next(), answers.screened

    def overtaken(*arguments):
        monkeypatch.setattr(answers, "screened", screened)
        hakam("mend", change[0], made.slug, *change[1:])
        return screened(*arguments)

    monkeypatch.setattr(answers, "screened", overtaken)
    body = {"revision": 0, "edition": held["item"]["edition"], "answer": {"entities": [span(5, 10, "PER")]}}
    reply = ali.post(f"/api/v1/assignments/{held['id']}/submit/", body)
    run_jobs()
    gold = list(made.project.layers.get().gold.filter(current=True).values_list("value", flat=True))
    assert (reply.status_code, gold) == ((200, [[span(5, 10, label)]]) if label else (409, []))

from datetime import timedelta

import pytest
from django.db import IntegrityError, connection, transaction
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from hakam_projects.annotation.models import Assignment, Item
from tests.projects.conftest import run_jobs

GOOD = {"sentiment": "positive"}


def texts(count):
    return [f"Gap {number}" for number in range(count)]


def end_leases():
    Assignment.objects.update(expires_at=timezone.now() - timedelta(seconds=1))


def everything(person):
    seen, assignment = [], person.next()
    while assignment:
        seen.append(assignment["item"]["text"])
        assignment = person.submit(assignment, GOOD)["next"]
    return seen


def test_each_item_goes_to_overlap_people_in_order(study):
    made = study("sentiment", texts(3))
    assert everything(made.person("a")) == everything(made.person("b")) == texts(3)
    made.person("c").next(status=204)
    assert made.status() == (3, 6, 3, 0)


def test_asking_again_gives_the_same_item_and_at_most_one_ahead(study):
    person = study("sentiment", texts(5)).person("a")
    first = person.next()
    ahead = person.next(after=first["id"])
    assert [person.next(), person.next(after=first["id"]), person.next(after=ahead["id"])] == [first, ahead, first]
    assert person.submit(first, GOOD, after=ahead["id"])["next"]["item"]["text"] == "Gap 2"
    assert Assignment.objects.filter(state="held").count() == 2


def test_someone_holds_the_last_item_and_leaves(study):
    made = study("sentiment", texts(1), overlap=1)
    leaver, other = made.person("leaver"), made.person("other")
    held = leaver.next()
    leaver.call("put", f"assignments/{held['id']}/draft/", {"revision": 0, "answer": GOOD}, 204)
    response = other.post(f"/api/v1/projects/{made.slug}/next/")
    assert (response.status_code, response["Hakam-Held"]) == (204, "1")
    end_leases()
    assert other.next()["item"] == held["item"]
    assert leaver.call("get", f"assignments/{held['id']}/")["answer"] == GOOD
    leaver.submit(held, GOOD, status=409)
    end_leases()
    assert leaver.next() == held | {"answer": GOOD, "draft": True}


def test_a_late_answer_counts_while_its_seat_is_free(study):
    made = study("sentiment", texts(1), overlap=1)
    late = made.person("late")
    held = late.next()
    end_leases()
    made.lead.call("patch", f"tasks/{made.project.tasks.get().pk}/", {})
    run_jobs()
    assert Assignment.objects.get().state == "lapsed"
    late.submit(held, GOOD)
    made.person("other").next(status=204)


def test_a_skipped_item_goes_to_someone_who_had_passed_it(study):
    made = study("sentiment", texts(2), overlap=1)
    skipper, other = made.person("skipper"), made.person("other")
    held = skipper.next()
    assert everything(other) == ["Gap 1"]
    skipper.call("post", f"assignments/{held['id']}/skip/", {"reason": " "}, 400)
    assert skipper.call("post", f"assignments/{held['id']}/skip/", {"reason": "<b>broken</b>"})["next"] is None
    assert made.status("skipped") == (1,)
    assert "&lt;b&gt;broken" in made.lead.page("skipped/")
    assert everything(other) == ["Gap 0"]
    assert made.status("skipped", "gold") == (0, 2)


def test_changing_the_overlap_loses_nothing(study, hakam):
    made = study("sentiment", texts(2), overlap=1)
    everything(made.person("a"))
    second = made.person("b")
    second.next(status=204)
    hakam("project", "set", made.slug, "overlap=2")
    assert made.status() == (2, 2, 0, 0)
    second.answer(GOOD)
    hakam("project", "set", made.slug, "overlap=1")
    assert made.status() == (2, 3, 2, 0)


def test_text_imported_later_reaches_people_who_had_finished(study):
    made = study("sentiment", texts(1))
    person = made.person("a")
    everything(person)
    made.load(["Yangi"])
    assert everything(person) == ["Yangi"]


def test_imported_work_takes_seats_and_may_exceed_them(study):
    made = study("sentiment", texts(2))
    person = made.person("a")
    for name in ("a", "b", "c"):
        made.load([{"text": "Gap 0", **GOOD}], "--annotator", name)
    assert everything(person) == everything(made.person("d")) == ["Gap 1"]
    assert made.status() == (2, 5, 2, 0)


def test_the_database_refuses_a_seat_that_is_not_there(study):
    study("sentiment", texts(1))
    for change in (-3, 1):
        with pytest.raises(IntegrityError), transaction.atomic():
            Item.objects.update(free=F("free") + change)


@pytest.mark.parametrize("template, answer", [("sentiment", GOOD), ("ner", {"entities": []})])
@pytest.mark.parametrize("size", [5, 500])
def test_submit_and_next_makes_a_fixed_number_of_queries(study, template, answer, size):
    person = study(template, texts(size)).person("a")
    assignment = person.submit(person.next(), answer)["next"]
    person.cookies.clear()
    with CaptureQueriesContext(connection) as captured:
        assert person.submit(assignment, answer)["next"]
    assert len([each for each in captured if "SAVEPOINT" not in each["sql"]]) == 15


def test_a_draft_keeps_the_item_ahead_too_and_says_at_once_when_a_seat_is_gone(study):
    made = study("sentiment", texts(2), overlap=1)
    person, other = made.person("a"), made.person("b")
    first = person.next()
    person.next(after=first["id"])
    draft = (f"assignments/{first['id']}/draft/", {"revision": 0, "answer": GOOD})
    end_leases()
    person.call("put", *draft, 204)
    other.next(status=204)
    end_leases()
    other.next()
    person.call("put", *draft, 409)

from collections import Counter
from datetime import timedelta
from itertools import combinations

import pytest
from django.utils import timezone

from hakam_projects.annotation.models import Annotation, Assignment, Item
from tests.projects.conftest import run_jobs

GOOD = {"sentiment": "positive"}


def texts(count):
    return [f"Matn {n}" for n in range(count)]


def finish(people, turn):
    """Each answers so many items in turn, until nobody gets any."""
    working = list(people)
    while working:
        for person in list(working):
            for _item in range(turn):
                reply = person.post(f"/api/v1/projects/{person.slug}/next/")
                if reply.status_code == 204:
                    working.remove(person)
                    break
                person.submit(reply.json(), GOOD)


def shared(made):
    return set(Item.objects.filter(task__project=made.project, overlap=2).values_list("position", flat=True))


def test_a_share_of_the_items_is_drawn_by_seed_and_can_change_with_nothing_lost(study):
    made = study("sentiment", texts(50))
    made.set("overlap_share=0.2")
    made.load(texts(100))
    first = shared(made)
    assert 19 <= len(first) <= 21
    made.set("seed=1")
    assert shared(made) != first
    made.set("seed=0")
    people = made.person("a"), made.person("b")
    finish(people, 7)
    assert made.status() == (100, 100 + len(first), 100, 0)
    made.set("overlap_share=0.3")
    assert shared(made) > first and made.status("gold") == (100 - len(shared(made) - first),)
    finish(people, 7)
    answers = 100 + len(shared(made))
    made.set("overlap=1")
    assert made.status() == (100, answers, 100, 0)


@pytest.mark.parametrize("value", ["1.5", "-0.1", "nan", "20%"])
def test_a_share_lies_between_nought_and_one(study, value):
    made = study("sentiment")
    made.hakam("project", "set", made.slug, f"check_rate={value}", status=2)


def test_a_share_of_each_persons_work_is_audited_within_their_quota(study):
    made = study("sentiment", texts(100), overlap=1)
    made.set("audit_share=0.2", "quota=40")
    people = made.person("a"), made.person("b")
    made.hakam("project", "standing", made.slug, "b", "quota", 50)
    held = people[0].next()
    people[0].call("post", f"assignments/{held['id']}/skip/", {"reason": "Unsure"})
    finish(people, 10)
    audited = [
        made.lead.call("get", f"disputes/?annotator={name}&kind=review")["items"] for name in "ab" if made.status()
    ]
    assert audited == pytest.approx([8, 10], abs=2)
    for label in ("positive", "positive", "positive", "neutral"):
        made.lead.decide(made.lead.dispute("annotator=a"), {"sentiment": label})
    run_jobs()
    rows = {each["name"]: each for each in made.lead.call("get", "team/")["results"]}
    assert [rows[name]["submitted"] for name in "ab"] == [40, 50]
    assert (rows["a"]["audits"]["value"], rows["a"]["audits"]["count"]) == (0.75, 4)


@pytest.mark.parametrize("turn", [1, 25])
@pytest.mark.long
def test_everyone_meets_everyone_and_every_item_is_finished(study, turn):
    made = study("sentiment", texts(200))
    finish([made.person(name) for name in "abcd"], turn)
    assert made.status() == (200, 400, 200, 0)
    names = Assignment.objects.order_by("item", "member__name").values_list("member__name", flat=True)
    pairs = Counter(zip(names[::2], names[1::2], strict=True))
    assert set(pairs) == set(combinations("abcd", 2))


def test_someone_who_leaves_frees_what_they_held_and_keeps_what_they_gave(study):
    made = study("sentiment", texts(2), overlap=1)
    made.person("a").answer(GOOD)
    made.hakam("project", "member", made.slug, "a", "--role", "annotator", "--remove")
    assert made.person("b").next()["item"]["text"] == "Matn 1" and made.status("annotations", "gold") == (1, 1)


def test_the_finish_date_follows_the_last_weeks_pace(study):
    made = study("sentiment", texts(100), overlap=1)
    made.person("a").answer(*[GOOD] * 20)
    Annotation.objects.update(created_at=timezone.now() - timedelta(days=2))
    run_jobs()
    finish = made.lead.call("get", "status/")["tasks"]["sentiment"]["finish"]
    assert finish == (timezone.localdate() + timedelta(days=8)).isoformat() and "complete around" in made.lead.page("")


@pytest.mark.parametrize("share", [0.1, 0.6, 1])
def test_small_and_large_shares(study, share):
    made = study("sentiment", texts(100))
    made.set(f"overlap_share={share}", "audit_share=0.5")
    assert len(shared(made)) == pytest.approx(100 * share, abs=2)
    assert Item.objects.filter(audit=True, overlap=1).count() == pytest.approx(50 * (1 - share), abs=2)

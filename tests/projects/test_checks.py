import pytest
from django.db import connection

from tests.projects.conftest import run_jobs
from tests.support.files import span, tagged

GOOD, BAD = ({"sentiment": label} for label in ("positive", "negative"))


@pytest.fixture
def made(study):
    made = study("sentiment", [{"id": f"row{n}", "text": f"Matn {n}"} for n in range(60)])
    made.load([{"id": f"check{n}", "text": f"Sinov {n}", **GOOD} for n in range(30)], "--checks")
    made.set("check_rate=0.25")
    return made


def is_check(assignment):
    return assignment["item"]["text"].startswith("Sinov")


def test_checks_come_at_their_rate_once_each_and_look_like_any_item(made):
    seen = made.person("ali").answer(*[GOOD] * 40)
    checks = list(filter(is_check, seen))
    assert len(checks) == len({each["item"]["text"] for each in checks}) == 10

    def outline(assignment):
        return assignment | {"id": 0, "item": assignment["item"] | {"id": 0, "text": "", "tokens": []}}

    assert all(outline(each) == outline(seen[0]) for each in seen)
    ids = [each["item"]["id"] for each in seen if not is_check(each)]
    assert ids != sorted(ids)
    other = made.person("vali").answer(*[GOOD] * 40)
    assert [each["item"]["text"] for each in other] != [each["item"]["text"] for each in seen]


def test_checks_stay_out_of_the_corpus_agreement_and_gold(made):
    made.set("pause_below=0")
    for name in ("ali", "vali"):
        person, held = made.person(name), None
        for _item in range(80):
            held = held or person.next()
            held = person.submit(held, BAD if is_check(held) and name == "ali" else GOOD)["next"]
    assert made.status() == (60, 120, 60, 0) and len(made.export("jsonl")) == 60 and "Left out" not in made.notes
    assert len(made.export("jsonl", "--annotator", "ali")) == 60
    figures = made.agreement()["sentiment"]
    assert (figures["items"], figures["measures"]["observed_agreement"]["value"]) == (60, 1)
    assert person.call("get", "search/?words=sinov")["hits"] == []
    assert len(person.call("get", "search/?words=sinov&within=own")["hits"]) == 20
    rows = {each["name"]: each for each in made.lead.call("get", "team/")["results"]}
    assert [rows[name]["checks"]["value"] for name in ("ali", "vali")] == [0, 1]
    assert rows["ali"]["confusions"] == [{"layer": "sentiment", "given": "negative", "right": "positive", "count": 20}]


def test_ones_own_figures_do_not_tell_which_item_was_a_check(made):
    person = made.person("ali")
    for count, shown in ((39 - 3, None), (4, 10), (8, 10)):
        person.answer(*[GOOD] * count)
        run_jobs()
        [own] = person.call("get", "team/")["results"]
        assert (own["checks"] and own["checks"]["count"]) == shown and own["agreement"] is None
    assert own["submitted"] == 48


def test_a_warning_comes_before_the_pause_and_a_lead_can_lift_it(made):
    person, notices = made.person("ali"), []
    held = person.next()
    while held:
        notices.append(bool(held["notice"]))
        held = person.submit(held, BAD)["next"]
    assert notices[-1] and not notices[0] and len(notices) <= 24
    assert person.next(status=403)["code"] == "paused" and "closed to you" in person.page("")
    body = {"task": made.project.tasks.get().pk, "action": "retrain"}
    assert "no practice" in str(person.call("post", f"team/{made.project.members.get(name='ali').pk}/", body, 400))
    made.hakam("project", "standing", made.slug, "ali", "admit")
    assert not person.answer(*[GOOD] * 8)[-1]["notice"]


def test_the_same_file_twice_adds_nothing_and_the_corpus_keeps_its_own_copy(study):
    made = study("sentiment", ["Bir."])
    for expected in ("Stored: 1", "Unchanged: 1"):
        assert expected in made.load([{"text": "Bir.", **GOOD}], "--checks")
    made.load([{"text": "Bir.", **BAD}], "--gold")
    assert [each["sentiment"] for each in made.export("jsonl")] == ["negative"] and made.status("items") == (1,)
    made.add_layer("topic", "label", ["a"], size="document")
    assert made.status("items") == (2,)


def test_gold_serves_as_a_check_only_for_those_who_have_not_seen_it(study):
    made = study("pos", [f"w{n}" for n in range(8)])
    made.load(tagged("bir/NUM", "ikki/NUM", "uch/NUM"), "--gold")
    reader, fresh = made.person("reader"), made.person("fresh")
    [example] = [hit["item"] for hit in made.lead.call("get", "search/?words=uch")["hits"]]
    made.lead.call("post", f"items/{example}/use/", {"use": "example"}, 204)
    assert reader.call("get", "search/?words=bir")["hits"]
    path = f"tasks/{made.project.tasks.get().pk}/keys/"
    assert made.lead.call("post", path, {"use": "check", "count": 5}, 201)["count"] == 2
    made.lead.call("post", f"items/{example}/use/", {"use": "check"}, 409)
    assert fresh.call("get", "search/?words=bir")["hits"] == []
    made.set("check_rate=1")

    def met(person):
        return {each["item"]["text"] for each in person.answer(*[{"upos": ["X"]}] * 4)} & {"bir", "ikki", "uch"}

    assert (met(reader), met(fresh)) == ({"ikki"}, {"bir", "ikki"})
    assert [each["upos"] for each in made.export("jsonl")][-3:] == [["NUM"]] * 3


def test_practice_teaches_and_the_test_does_not(study):
    made = study("ner", ["Xiva"])
    made.hakam("project", "set", made.slug, "training=yes", status=2)
    lesson = {"text": "Amir Temur", "entities": [span(0, 10, "PER")], "explanation": "Titles belong to the name."}
    made.load([lesson], "--practice")
    made.load([{"text": "Buxoro va Navoiy", "entities": [span(0, 6, "LOC"), span(10, 16, "LOC")]}], "--test")
    made.set("training=yes", "pass_mark=0.6")
    person = made.person("ali")
    practice = person.next()
    assert "PER" not in str(practice)
    person.call("post", f"assignments/{practice['id']}/skip/", {"reason": "Hard"}, 400)
    for _retry in range(2):
        reply = person.submit(practice, {"entities": [span(5, 10, "PER")]})
        assert reply["lesson"]["explanation"] == lesson["explanation"]
    assert reply["lesson"]["differences"] == [
        {"layer": "entities", "words": "Amir Temur", "yours": "[Temur] PER", "right": "PER"}
    ]
    test = reply["next"]
    person.next(after=test["id"], status=204)
    reply = person.submit(test, {"entities": [span(0, 6, "LOC")]})
    assert reply["lesson"] is None and reply["next"]["notice"] == "You passed the test with 67%."
    person.submit(test, {"entities": []}, revision=1, status=403)


def test_a_key_follows_a_renamed_label(made):
    made.hakam("mend", "label", made.slug, "sentiment", "positive", "--to", "good")
    assert {
        each["answer"]["sentiment"]
        for each in made.lead.call("get", f"tasks/{made.project.tasks.get().pk}/keys/?use=check")["results"]
    } == {"good"}


def test_everything_switched_on_adds_a_few_queries(made):
    made.set("quota=500", "overlap_share=0.5", "audit_share=0.1")
    rule = {"layer": "sentiment", "label": "neutral", "requires": True, "other": "sentiment", "labels": ["positive"]}
    made.lead.call("put", f"tasks/{made.project.tasks.get().pk}/rules/", {"rules": [rule | {"blocking": False}]})
    person, counts = made.person("ali"), []
    made.person("b"), made.person("c")
    held = person.next()
    for _item in range(40):
        asked = []
        with connection.execute_wrapper(lambda run, sql, *more, asked=asked: asked.append(sql) or run(sql, *more)):
            held = person.submit(held, GOOD)["next"]
        counts.append(sum("SAVEPOINT" not in sql for sql in asked))
    assert min(counts) <= 17 and max(counts) <= 23

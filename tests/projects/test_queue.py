import json
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from hakam_projects.adjudication.models import Hold
from tests.projects.conftest import run_jobs
from tests.support.files import span, tagged

GOOD, BAD = ({"sentiment": label} for label in ("positive", "negative"))


@pytest.fixture
def tags(study):
    made = study("pos")
    made.work(
        a=tagged("u/PRON keldi/VERB", "Bir/NUM kun/NOUN", "bir/NUM ot/NOUN oq/ADJ", "BIR/NUM olma/NOUN"),
        b=tagged("u/DET keldi/VERB", "Bir/DET kun/NOUN", "bir/DET ot/VERB oq/VERB"),
        c=tagged("BIR/DET olma/NOUN"),
    )
    return made


def texts(person, query=""):
    return [each["left"] + each["words"] + each["right"] for each in person.call("get", f"disputes/?{query}")["first"]]


def test_counts_follow_each_decision(tags):
    counts = tags.lead.call("get", "disputes/")
    assert (counts["items"], counts["points"], counts["kinds"]) == (4, 6, {"label": 6})
    assert counts["pairs"][0] == {"labels": ["DET", "NUM"], "count": 3}
    tags.lead.decide(tags.lead.dispute(), {"upos": ["PRON", "VERB"]})
    printed = json.loads(tags.hakam("disputes", tags.slug, "--json").stdout)
    assert (printed["items"], printed["points"]) == (3, 5)
    assert "kun" in tags.lead.page("disputes/") and "keldi" not in tags.lead.page("disputes/")


@pytest.mark.parametrize(
    "query, first",
    [
        ("", "u keldi"),
        ("order=frequency", "Bir kun"),
        ("order=certainty", "bir ot oq"),
        ("first=VERB&second=ADJ", "bir ot oq"),
        ("annotator=c", "BIR olma"),
        ("layer=upos&kind=label&document=given", "u keldi"),
    ],
)
def test_filters_and_orders(tags, query, first):
    assert texts(tags.lead, query)[0] == tags.lead.dispute(query)["item"]["text"] == first


def test_a_filter_that_fits_nothing_or_is_wrong(tags):
    for query in ("document=other", "kind=boundary", "first=NUM&second=ADJ"):
        tags.lead.dispute(query, status=204)
    assert "layer" in tags.lead.dispute("layer=other", status=400)
    assert "valid choice" in tags.lead.page("disputes/?annotator=nobody")


def test_kinds_of_dispute_about_spans(study):
    made, text = study("ner"), "Amir Temur Xiva Buxoro"
    made.work(
        a=[{"text": text, "entities": [span(0, 10, "PER"), span(11, 15, "LOC"), span(16, 22, "LOC")]}],
        b=[{"text": text, "entities": [span(5, 10, "PER"), span(11, 15, "ORG")]}],
    )
    assert [each["kind"] for each in made.lead.dispute()["points"]] == ["boundary", "label", "missing"]
    assert made.lead.call("get", "disputes/?first=LOC&second=∅")["points"] == 1


def test_adjudicators_never_get_the_same_item(tags):
    judges = [tags.lead, tags.person("judge", "adjudicator")]
    first = [each.dispute()["item"] for each in judges]
    ahead = [each.dispute(after=item["id"])["item"] for each, item in zip(judges, first, strict=True)]
    assert len({item["id"] for item in [*first, *ahead]}) == 4
    third = tags.person("third", "adjudicator")
    assert third.post(f"/api/v1/projects/{tags.slug}/disputes/next/").headers["Hakam-Held"] == "4"
    assert third.call("get", f"disputes/{first[0]['id']}/")["held_by"] == "lead"
    judges[1].call("put", "disputes/holds/", {"items": [first[1]["id"]]}, 204)
    assert third.dispute()["item"] == ahead[1]
    Hold.objects.update(until=timezone.now() - timedelta(seconds=1))
    assert third.dispute()["item"] == first[0]


def test_a_deferred_item_waits_apart_with_its_comment(tags):
    item = tags.lead.dispute()["item"]["id"]
    for _repeat in range(2):
        assert tags.lead.refer(item, "deferred", "Ask the team.")["next"]["item"]["text"] == "Bir kun"
    assert "u keldi" not in texts(tags.lead) and tags.lead.call("get", "disputes/")["deferred"] == 1
    dispute = tags.lead.dispute("status=deferred")
    assert dispute["referrals"] == [{"action": "deferred", "by": "lead", "comment": "Ask the team."}]
    tags.lead.decide(dispute, {"upos": ["PRON", "VERB"]})
    assert tags.lead.call("get", "disputes/")["deferred"] == 0


@pytest.fixture
def sent_back(study):
    made = study("sentiment", ["Bir.", "Ikki."])
    made.people = made.person("a"), made.person("b")
    for person, answer in zip(made.people, (GOOD, BAD), strict=True):
        person.answer(answer)
    made.lead.refer(made.lead.dispute()["item"]["id"], "returned", "Is it irony?")
    return made


def test_an_item_that_is_sent_back_comes_first_and_returns_when_all_have_looked(sent_back):
    for person, own in zip(sent_back.people, (GOOD, BAD), strict=True):
        sent_back.lead.dispute(status=204)
        again = person.next()
        assert (again["comment"], again["answer"], again["state"]) == ("Is it irony?", own, "submitted")
        assert person.submit(again, own)["next"]["item"]["text"] == "Ikki."
    assert sent_back.lead.dispute()["referrals"][0]["comment"] == "Is it irony?"


def test_what_changes_after_sending_back_can_be_gold_but_is_not_blind(sent_back):
    for person in sent_back.people:
        person.submit(person.next(), GOOD)
    assert sent_back.status("gold") == (1,)
    assert sent_back.agreement()["sentiment"]["measures"]["observed_agreement"]["value"] == 0


def test_nobody_waits_for_someone_who_has_left(sent_back, hakam):
    sent_back.people[0].submit(sent_back.people[0].next(), GOOD)
    hakam("project", "member", sent_back.slug, "b", "--role", "annotator", "--remove")
    run_jobs()
    assert sent_back.lead.dispute()["item"]["text"] == "Bir."


def test_imported_work_cannot_be_sent_back(tags):
    assert "Nobody" in str(tags.lead.refer(tags.lead.dispute()["item"]["id"], "returned", "Why?", status=400))


def test_names_show_only_when_the_lead_wants_them(tags):
    def names():
        dispute = tags.lead.dispute()
        history = tags.lead.call("get", f"items/{dispute['item']['id']}/history/")
        sides = [*dispute["points"][0]["options"], *history["layers"][0]["points"][0]["sides"]]
        return sorted(name for each in sides for name in each["names"]) + [each["by"] for each in history["answers"]]

    assert names() == []
    tags.set("show_names=yes")
    assert names() == ["a", "a", "b", "b", "a", "b"]


def test_neither_a_person_nor_a_label_is_always_first(study):
    made, words = study("pos"), [f"w{number}" for number in range(40)]
    made.work(a=tagged(" ".join(f"{w}/ADJ" for w in words)), b=tagged(" ".join(f"{w}/NOUN" for w in words)))
    assert 10 <= [point["options"][0]["side"] for point in made.lead.dispute()["points"]].count("ADJ") <= 30


def test_pages_make_as_many_queries_whatever_the_number_of_disputes(study):
    counts = []
    for size in (3, 30):
        made, asked = study("pos"), []
        made.work(**{tag: tagged(*(f"bir/{tag} w{n}/X" for n in range(size))) for tag in ("NUM", "DET")})
        dispute = made.lead.dispute()
        pattern = dispute["points"][0]["pattern"]
        made.lead.decide(dispute, {"upos": ["NUM", "X"]})
        run_jobs()
        with connection.execute_wrapper(lambda run, *given, asked=asked: asked.append(1) or run(*given)):
            for path in ("disputes/", "disputes/?order=frequency", f"patterns/{pattern}/", "search/?words=bir"):
                made.lead.page(path)
        counts.append(len(asked))
    assert counts[0] == counts[1]


def test_a_long_queue_says_that_it_counts_only_its_head(tags, monkeypatch):
    assert not tags.lead.call("get", "disputes/")["more"]
    monkeypatch.setattr("hakam_projects.adjudication.queue.WINDOW", 4)
    counts = tags.lead.call("get", "disputes/")
    assert (counts["points"], counts["more"]) == (4, True) and "4+" in tags.lead.page("disputes/")
    assert "points                                   6" in tags.hakam("disputes", tags.slug).stdout

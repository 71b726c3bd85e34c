import pytest

from hakam_projects.adjudication.models import Gold
from tests.support.files import RICH_SENTENCE, span

GOOD, BAD, SO_SO = ({"sentiment": label} for label in ("positive", "negative", "neutral"))


def history():
    return list(Gold.objects.order_by("id").values_list("how", "value", "current"))


@pytest.mark.parametrize("overlap, how", [(1, "single"), (2, "unanimous")])
def test_gold_says_how_it_arose(study, overlap, how):
    made = study("sentiment", ["Bir."], overlap)
    for name in "ab"[:overlap]:
        assert made.status("gold") == (0,)
        made.person(name).answer(GOOD)
    assert made.status("gold") == (1,)
    assert history() == [(how, "positive", True)] and len(Gold.objects.get().sources) == overlap


def test_what_is_agreed_is_filled_in_and_only_the_decided_tag_differs(study):
    made = study("pos")
    made.load(RICH_SENTENCE, name="a.conllu")
    tags = ["PRON", "VERB", "PART", "PUNCT", "NOUN", "PUNCT"]
    made.person("ali").answer({"upos": tags})
    made.person("vali").answer({"upos": [*tags[:2], "X", *tags[3:]]})
    dispute = made.lead.dispute()
    [point] = dispute["points"]
    assert dispute["agreed"] == {"upos": {"1": "PRON", "2": "VERB", "4": "PUNCT", "5": "NOUN", "6": "PUNCT"}}
    assert [(each["value"], each["votes"]) for each in point["options"]] == [
        ({"3": "PART"}, 1),
        ({"3": "X"}, 1),
        ({"3": None}, 0),
    ]
    assert "ali" not in str(dispute)
    assert "“mi”" in str(made.lead.decide(dispute, dispute["agreed"], status=400))
    assert made.lead.decide(dispute, {"upos": dispute["agreed"]["upos"] | {"3": "AUX"}}, reason="A clitic.") == {
        "next": None
    }
    assert made.export("conllu") == RICH_SENTENCE.replace("PART", "AUX")
    assert Gold.objects.values_list("how", "decided_by__name", "reason").get() == ("adjudicated", "lead", "A clitic.")


def test_overlapping_spans_are_one_point(study):
    made = study("ner", ["Amir Temur Xiva Buxoro"])
    made.person("a").answer({"entities": [span(0, 10, "PER"), span(11, 15, "LOC")]})
    made.person("b").answer({"entities": [span(5, 10, "PER"), span(11, 15, "LOC"), span(16, 22, "LOC")]})
    dispute = made.lead.dispute()
    assert dispute["agreed"] == {"entities": [span(11, 15, "LOC")]}
    assert [(each["extent"], [o["votes"] for o in each["options"]]) for each in dispute["points"]] == [
        ([0, 10], [1, 1, 0]),
        ([16, 22], [1, 1]),
    ]


def test_rejecting_the_only_span_leaves_empty_gold(study):
    made = study("ner", ["Bahor keldi"])
    made.person("a").answer({"entities": [span(0, 5, "PER")]})
    made.person("b").answer({"entities": []})
    made.lead.decide(made.lead.dispute(), {"entities": []})
    assert made.status() == (1, 2, 1, 0)
    assert made.export("conll") == "Bahor\tO\nkeldi\tO\n\n"


@pytest.fixture
def disputed(study):
    made = study("sentiment", ["Bir.", "Ikki."])
    made.first, made.second = made.person("a"), made.person("b")
    made.first.answer(GOOD, GOOD)
    made.assignment, _other = made.second.answer(BAD, BAD)
    return made


def test_an_answer_that_changes_after_adjudication_returns_with_the_decision_kept(disputed):
    disputed.lead.decide(disputed.lead.dispute(), SO_SO)
    disputed.second.submit(disputed.assignment, BAD, revision=1)
    assert disputed.status("gold", "disputed") == (1, 1)
    disputed.second.submit(disputed.assignment, GOOD, revision=2)
    assert disputed.status("gold", "disputed") == (0, 2)
    dispute = disputed.lead.dispute()
    options = [(each["value"], each["votes"], each["earlier"]) for each in dispute["points"][0]["options"]]
    assert options == [("positive", 2, False), ("neutral", 0, True), (None, 0, False)]
    disputed.lead.decide(dispute, GOOD)
    assert history() == [("adjudicated", "neutral", False), ("adjudicated", "positive", True)]


def test_consensus_follows_a_changed_answer(disputed):
    disputed.second.submit(disputed.assignment, GOOD, revision=1)
    assert disputed.status("gold", "disputed") == (1, 1)
    disputed.second.submit(disputed.assignment, BAD, revision=2)
    assert disputed.status("gold", "disputed") == (0, 2) and disputed.export("jsonl") == []


def test_a_decision_on_what_has_changed_since_is_refused_and_a_retry_saves_once(disputed):
    dispute = disputed.lead.dispute()
    disputed.second.submit(disputed.assignment, SO_SO, revision=1)
    disputed.lead.decide(dispute, BAD, status=409)
    dispute = disputed.lead.dispute()
    disputed.lead.decide(dispute, {"sentiment": None})
    disputed.lead.decide(dispute, {"sentiment": None})
    disputed.person("judge", "adjudicator").decide(dispute, GOOD, status=409)
    assert history() == [("adjudicated", None, True)]


def test_nobody_adjudicates_their_own_answer_unless_the_lead_allows_it(disputed, hakam):
    both = disputed.person("b", "adjudicator")
    both.dispute(status=204)
    both.call("get", f"disputes/{disputed.assignment['item']['id']}/", status=403)
    both.decide(disputed.lead.dispute(), BAD, status=403)
    hakam("project", "set", disputed.slug, "self_adjudication=true")
    both.decide(both.dispute(), BAD)


def test_someone_who_has_seen_an_items_answers_is_not_given_it(study):
    made = study("sentiment", ["Bir.", "Ikki."])
    [assignment] = made.person("a").answer(GOOD)
    both = made.person("both", "annotator", "adjudicator")
    both.call("get", f"disputes/{assignment['item']['id']}/")
    assert both.next()["item"]["text"] == "Ikki."


def test_a_lead_can_decide_an_item_that_everyone_skipped(study):
    made = study("pos", ["Ha"])
    person = made.person("a")
    held = person.next()
    person.call("post", f"assignments/{held['id']}/skip/", {"reason": "Unsure"})
    dispute = made.lead.call("get", f"disputes/{held['item']['id']}/")
    made.lead.decide(dispute, dispute["agreed"], status=400)
    made.lead.decide(dispute, {"upos": ["INTJ"]})
    assert made.status("gold", "skipped") == (1, 0)
    made.person("b").next(status=204)


def test_someone_who_skipped_an_item_and_then_read_its_answers_cannot_answer_it(study):
    made = study("sentiment", ["Bir."])
    made.person("a").answer(GOOD)
    both = made.person("both", "annotator", "adjudicator")
    held = both.next()
    both.call("post", f"assignments/{held['id']}/skip/", {"reason": "Unsure"})
    both.call("get", f"disputes/{held['item']['id']}/")
    both.submit(held, GOOD, status=409)

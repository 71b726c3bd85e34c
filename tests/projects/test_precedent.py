import pytest

from tests.support.files import parsed, tagged

SENTENCES = ["Bir/{} kun/NOUN", "bir/{} olma/NOUN", "бир/{} ot/{}", "BIR/{} yil/NOUN"]


@pytest.fixture
def made(study):
    made = study("pos")
    made.set("language=uz")
    made.work(
        a=tagged(*(each.format("NUM", "NOUN") for each in SENTENCES), "ikki/NUM"),
        b=tagged(*(each.format("DET", "VERB") for each in SENTENCES), "ikki/DET"),
    )
    made.first = made.lead.dispute()
    made.path = f"patterns/{made.first['points'][0]['pattern']}/"
    return made


def settle(made, side, lines, status=201, **more):
    return made.lead.call("post", made.path, {"side": side, "points": [each["id"] for each in lines], **more}, status)


def gold(made):
    return {each["tokens"][1]: each["upos"] for each in made.export("jsonl")}


def test_a_decision_is_precedent_for_the_same_word_and_answers_and_settles_nothing(made):
    reasons = {made.first["points"][0]["id"]: "An article here."}
    following = made.lead.decide(made.first, {"upos": ["DET", "NOUN"]}, reasons=reasons)["next"]
    assert following["points"][0]["pattern"] == made.first["points"][0]["pattern"]
    assert not any(option["earlier"] for option in following["points"][0]["options"])
    found = made.lead.call("get", f"{made.path}precedent/?besides={following['item']['id']}")
    assert found["sides"] == [{"side": "DET", "count": 1}] and found["open"] == 2
    [example] = found["examples"]
    assert (example["words"], example["right"], example["reason"]) == ("Bir", " kun", "An article here.")
    assert list(gold(made)) == ["kun"] and "An article here." in made.lead.page(made.path)


def test_a_pattern_is_settled_at_once_but_for_its_exceptions_and_undone_as_one_step(made):
    lines = made.lead.call("get", made.path)["points"]
    assert [each["words"] for each in lines] == ["Bir", "bir", "бир", "BIR"]
    batch = settle(made, "DET", lines[:3], reason="An article.")
    assert batch["count"] == 3 and gold(made) == {"kun": ["DET", "NOUN"], "olma": ["DET", "NOUN"]}
    half = made.lead.dispute()
    assert [[o["side"] for o in point["options"] if o["earlier"]] for point in half["points"]] == [["DET"], []]
    assert made.lead.call("get", "disputes/")["points"] == 3
    made.lead.decide(made.first, {"upos": ["NUM", "NOUN"]}, status=409)
    for _repeat in range(2):
        assert made.lead.call("post", f"batches/{batch['id']}/undo/") == {"kept": 0}
    assert gold(made) == {} and made.lead.call("get", "disputes/")["points"] == 6
    assert made.lead.call("get", f"{made.path}precedent/")["sides"] == []
    assert not any(o["earlier"] for o in made.lead.dispute()["points"][0]["options"])


def test_two_patterns_complete_an_item_and_undoing_one_keeps_the_other(made):
    other = f"patterns/{made.lead.dispute('first=VERB')['points'][1]['pattern']}/"
    nouns = made.lead.call("get", other)["points"]
    batch = settle(made, "NUM", made.lead.call("get", made.path)["points"])
    made.lead.call("post", other, {"side": "NOUN", "points": [nouns[0]["id"]]}, 201)
    assert gold(made)["ot"] == ["NUM", "NOUN"]
    made.lead.call("post", f"batches/{batch['id']}/undo/")
    settle(made, "DET", made.lead.call("get", made.path)["points"])
    assert gold(made)["ot"] == ["DET", "NOUN"]


def test_undoing_leaves_what_a_person_has_decided_since(made):
    batch = settle(made, "NUM", made.lead.call("get", made.path)["points"])
    made.lead.decide(made.lead.dispute(), {"upos": ["NUM", "VERB"]})
    assert made.lead.call("post", f"batches/{batch['id']}/undo/") == {"kept": 1}
    assert gold(made) == {"ot": ["NUM", "VERB"]}


def test_only_points_that_were_seen_as_they_are_now_are_settled(made):
    lines = made.lead.call("get", made.path)["points"]
    made.load(tagged("Bir/X kun/NOUN"), "--annotator", "b")
    made.person("judge", "adjudicator").call("get", f"disputes/{lines[1]['item']}/")
    [other] = made.lead.call("get", "disputes/?first=NUM&second=DET")["first"][-1:]
    settle(made, "ADJ", lines, status=409)
    assert settle(made, "NUM", [*lines, other])["count"] == 2 and list(gold(made)) == ["yil"]


def test_choices_that_close_a_cycle_stay_open(study):
    made = study("treebank")
    for name, tree in (("a", (2, 0, 2)), ("b", (0, 1, 2))):
        made.load(parsed(tree), "--annotator", name, name="a.conllu")
    points = made.lead.dispute()["points"]

    def choose(point, side):
        made.path = f"patterns/{point['pattern']}/"
        settle(made, side, made.lead.call("get", made.path)["points"])

    choose(points[0], "dep → b0")
    choose(points[1], "dep → a0")
    assert made.status("gold") == (0,) and made.lead.call("get", "disputes/")["points"] == 2
    choose(points[1], "root → 0")
    assert made.export("conllu").endswith(parsed((2, 0, 2)))


def test_the_page_settles_and_undoes(made):
    lines = made.lead.call("get", made.path)["points"]
    assert "Tick at least one" in made.lead.page(made.path, {"side": "NUM"})
    page = made.lead.page(made.path, {"side": "NUM", "points": [each["id"] for each in lines]})
    assert "Settled 4 points." in page and len(gold(made)) == 3
    batch = made.project.members.get(name="lead").batches.get()
    assert "Undone." in made.lead.page(f"batches/{batch.pk}/undo/", {}) and gold(made) == {}


def test_precedent_says_nothing_of_what_the_adjudicator_can_still_answer(study):
    made = study("pos", ["bir kun"])
    both = made.person("both", "annotator", "adjudicator")
    both.answer({"upos": ["NUM", "NOUN"]})
    made.work(a=tagged("bir/DET kun/NOUN", "bir/DET yil/NOUN"), b=tagged("bir/NUM yil/NOUN"))
    made.lead.decide(made.lead.dispute(), {"upos": ["DET", "NOUN"]}, reason="SECRET")
    made.lead.call("put", "disputes/holds/", {"items": []}, 204)
    path = f"patterns/{both.dispute()['points'][0]['pattern']}/"
    assert made.lead.call("get", f"{path}precedent/")["sides"]
    assert both.call("get", f"{path}precedent/") == {"sides": [], "examples": [], "open": 1}
    assert "SECRET" not in both.page(path) and "kun" not in both.page(path)

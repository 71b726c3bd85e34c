import csv
import io

import pytest

from tests.support.files import read_jsonl

NUMERAL, ARTICLE = {"upos": ["NUM", "NOUN"]}, {"upos": ["DET", "NOUN"]}


@pytest.fixture
def made(study):
    made = study("pos", ["bir kun", "ikki yil"])
    made.lead.call("put", "guidelines/", {"text": "Tag each word."})
    made.ali, made.vali = made.person("ali"), made.person("vali")
    made.own, _agreed = made.ali.answer(NUMERAL, NUMERAL)
    made.other, made.agreed = made.vali.answer(ARTICLE, NUMERAL)
    made.item = made.own["item"]["id"]
    made.lead.decide(made.lead.dispute(), ARTICLE, reason="=It means “a”.")
    return made


def history(made, item=None):
    return made.lead.call("get", f"items/{item or made.item}/history/")


def test_gold_says_who_answered_what_and_who_decided_when_why_and_under_which_guidelines(made):
    found = history(made)
    assert [(each["by"], each["guideline_version"]) for each in found["answers"]] == [("ali", 1), ("vali", 1)]
    [layer] = found["layers"]
    [point], [gold], [decision] = layer["points"], layer["gold"], layer["decisions"]
    assert [(each["answer"], each["names"], each["gold"]) for each in point["sides"]] == [
        ("DET", ["vali"], True),
        ("NUM", ["ali"], False),
    ]
    assert (gold["how"], gold["decided_by"], gold["guideline_version"]) == ("adjudicated", "lead", 1)
    assert decision["reason"] == gold["reason"] == "=It means “a”." and gold["created_at"]
    page = made.lead.page(f"items/{made.item}/")
    assert all(word in page for word in ("ali", "vali", "It means", "guidelines 1"))


def test_reopened_gold_leaves_the_export_until_someone_decides(made):
    for item in (made.item, made.agreed["item"]["id"]):
        made.lead.page(f"items/{item}/", {"action": "reopened", "comment": "Doubtful."})
    assert made.export("jsonl") == [] and made.status("disputed") == (2,)
    dispute = made.lead.dispute()
    assert [o["side"] for o in dispute["points"][0]["options"] if o["earlier"]] == ["DET"]
    agreed = made.lead.decide(dispute, NUMERAL)["next"]
    made.lead.decide(agreed, agreed["agreed"])
    assert [each["upos"] for each in made.export("jsonl")] == [NUMERAL["upos"]] * 2
    [layer] = history(made)["layers"]
    assert [(each["decision"], each["standing"]) for each in layer["decisions"]] == [("DET", False), ("NUM", True)]
    assert [(each["words"], each["from"], each["to"]) for each in layer["gold"][0]["changes"]] == [
        ("bir", "DET", "NUM")
    ]


def test_a_correction_of_agreed_gold_is_on_record_and_can_be_reverted(made):
    item = made.agreed["item"]["id"]
    made.lead.decide(made.lead.call("get", f"disputes/{item}/"), {"upos": ["NUM", "X"]})
    found = history(made, item)
    [decision] = found["layers"][0]["decisions"]
    assert (decision["words"], decision["decision"], decision["votes"][0]["names"]) == ("yil", "X", ["ali", "vali"])
    body = {"gold": found["layers"][0]["gold"][1]["id"], "version": found["version"]}
    made.lead.call("post", f"items/{item}/revert/", body | {"version": 0}, 409)
    assert len(made.lead.call("post", f"items/{item}/revert/", body)["layers"][0]["gold"]) == 3
    assert made.export("jsonl")[1]["upos"] == NUMERAL["upos"]


def test_an_item_returns_even_if_its_answers_come_round_to_the_decision(made):
    made.ali.submit(made.own, ARTICLE, revision=1)
    dispute = made.lead.dispute()
    assert dispute["agreed"] == {"upos": {"1": "DET", "2": "NOUN"}} and made.status("disputed") == (1,)


def test_a_kept_decision_follows_mending_and_older_gold_cannot_be_brought_back(made):
    made.lead.refer(made.item, "reopened")
    sentence = made.project.sentences.order_by("position").first().pk
    made.lead.call("post", f"sentences/{sentence}/mend/", {"action": "join_words", "word": 1})
    dispute = made.lead.dispute()
    assert [o["value"] for o in dispute["points"][0]["options"] if o["earlier"]] == [{"1": "DET"}]
    made.lead.decide(dispute, {"upos": ["ADV"]})
    found = history(made)
    body = {"gold": found["layers"][0]["gold"][-1]["id"], "version": found["version"]}
    assert "mended" in made.lead.call("post", f"items/{made.item}/revert/", body, 409)["detail"]


def test_decisions_are_exported(made, tmp_path):
    made.hakam("decisions", made.slug, "--output", tmp_path / "d.jsonl")
    [record] = read_jsonl(tmp_path / "d.jsonl")
    assert (record["words"], record["start"], record["end"], record["decision"]) == ("bir", 0, 3, "DET")
    reply = made.lead.get(f"/api/v1/projects/{made.slug}/decisions.csv")
    [row] = csv.DictReader(io.StringIO(reply.getvalue().decode("utf-8-sig")))
    assert sorted(row["votes"].split("; ")) == ["DET: vali", "NUM: ali"] and row["decided_by"] == "lead"
    assert row["reason"].endswith("=It means “a”.") and not row["reason"].startswith("=")


def test_an_annotator_sees_where_they_differed_and_why_and_then_cannot_change_it(made):
    assert made.vali.call("get", "feedback/")["items"] == []
    [item] = made.ali.call("get", "feedback/")["items"]
    [found] = item["differences"]
    assert [found[name] for name in ("words", "yours", "gold", "reason")] == ["bir", "NUM", "DET", "=It means “a”."]
    assert "It means" in made.ali.page("feedback/") and "vali" not in made.ali.page("feedback/")
    made.ali.submit(made.own, ARTICLE, revision=1, status=403)
    made.vali.submit(made.other, NUMERAL, revision=1)
    assert made.ali.call("get", "feedback/")["items"] == []

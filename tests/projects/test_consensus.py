from hakam_projects.adjudication.models import Gold
from tests.support.files import parsed, span, tagged


def how(made):
    gold = Gold.objects.filter(current=True, layer__project=made.project).order_by("item__position", "layer")
    return list(gold.values_list("how", flat=True))


def labelled(*labels):
    return [{"text": f"Matn {number}.", "sentiment": label} for number, label in enumerate(labels)]


def test_a_majority_wins_word_by_word_and_three_different_answers_do_not(study):
    made = study("pos", overlap=3)
    made.set("consensus=majority")
    made.work(
        a=tagged("bir/NUM olma/VERB", "ot/NOUN keldi/VERB"),
        b=tagged("bir/DET olma/NOUN", "ot/VERB keldi/VERB"),
        c=tagged("bir/NUM olma/NOUN", "ot/X keldi/AUX"),
    )
    assert [each["upos"] for each in made.export("jsonl")] == [["NUM", "NOUN"]] and how(made) == ["majority"]
    dispute = made.lead.dispute()
    assert dispute["agreed"] == {"upos": {"2": "VERB"}} and [each["positions"] for each in dispute["points"]] == [["1"]]


def test_a_majority_of_spans(study):
    made, text = study("ner", overlap=3), "Amir Temur Xiva"
    made.set("consensus=majority")
    answers = {
        "three labels": ([span(0, 10, "PER")], [span(0, 10, "ORG")], [span(0, 10, "LOC")]),
        "two labels and nothing": ([span(0, 10, "PER")], [span(0, 10, "ORG")], []),
        "one alone": ([span(11, 15, "LOC")], [], []),
        "each twice": (
            [span(0, 10, "PER")],
            [span(0, 10, "PER"), span(0, 4, "MISC")],
            [span(5, 10, "PER"), span(0, 4, "MISC")],
        ),
    }
    for index, name in enumerate("abc"):
        made.load([{"id": k, "text": text, "entities": v[index]} for k, v in answers.items()], "--annotator", name)
    found = {each["id"]: [(e["start"], e["end"]) for e in each["entities"]] for each in made.export("jsonl")}
    assert found == {"one alone": [], "each twice": [(0, 10), (0, 4)]} and made.status("disputed") == (2,)


def test_a_tie_is_a_dispute(study):
    made = study("sentiment", overlap=4)
    made.set("consensus=majority")
    made.work(a=labelled("positive"), b=labelled("positive"), c=labelled("neutral"), d=labelled("negative"))
    assert made.status("gold", "disputed") == (0, 1)


def test_a_cycle_stays_a_dispute_whether_unanimous_by_majority_or_chosen(study):
    made = study("treebank", overlap=3)
    made.set("consensus=majority")
    # In the second sentence each tree is sound, and the majority's arcs run in a circle.
    for name, tree in zip("abc", [(2, 3, 0), (0, 3, 1), (2, 0, 1)], strict=True):
        made.load(parsed((2, 1, 0), tree, (0, 0, 1)), "--annotator", name, name="a.conllu")
    assert made.status("gold", "disputed") == (1, 2)
    unanimous = made.lead.dispute()
    assert [(each["positions"], each["kind"]) for each in unanimous["points"]] == [
        (["1"], "attachment"),
        (["2"], "attachment"),
    ]
    answer = unanimous["agreed"]
    for point in unanimous["points"]:
        answer["dependencies"] |= point["options"][0]["value"]
    assert "cycle" in str(made.lead.decide(unanimous, answer, status=400))
    answer["dependencies"]["2"]["head"] = 3
    assert len(made.lead.decide(unanimous, answer)["next"]["points"]) == 3
    listed = made.hakam("consistency", made.slug, "--layer", "dependencies").stderr
    assert "1 irregular" in listed and "several roots" in made.lead.page(
        f"consistency/{made.layer('dependencies')['id']}/"
    )


def test_changing_the_policy_remakes_consensus_and_leaves_decisions(study):
    made = study("sentiment", overlap=3)
    made.work(
        a=labelled(*["positive"] * 3), b=labelled(*["positive"] * 3), c=labelled("neutral", "neutral", "positive")
    )
    made.lead.decide(made.lead.dispute(), {"sentiment": "neutral"})
    for policy, expected in (
        ("majority", ["adjudicated", "majority", "unanimous"]),
        ("review", ["adjudicated"]),
        ("unanimous", ["adjudicated", "unanimous"]),
    ):
        made.set(f"consensus={policy}")
        assert how(made) == expected and made.export("jsonl")[0]["sentiment"] == "neutral"
        assert made.lead.call("get", "disputes/")["items"] == 3 - len(expected)


def test_reviewing_everything_queues_what_is_agreed(study):
    made = study("sentiment")
    made.set("consensus=review")
    made.work(a=labelled("positive"), b=labelled("positive"))
    dispute = made.lead.dispute("kind=review")
    assert not dispute["points"] and made.export("jsonl") == []
    made.lead.decide(dispute, dispute["agreed"])
    assert how(made) == ["adjudicated"]


def test_a_majority_does_not_overwrite_a_point_settled_in_a_concordance(study):
    made = study("pos", overlap=3)
    made.work(a=tagged("bir/NUM ot/NOUN"), b=tagged("bir/NUM ot/NOUN"), c=tagged("bir/DET ot/VERB"))
    path = f"patterns/{made.lead.dispute()['points'][0]['pattern']}/"
    made.lead.call("post", path, {"side": "DET", "points": [made.lead.call("get", path)["points"][0]["id"]]}, 201)
    made.set("consensus=majority")
    assert made.export("jsonl")[0]["upos"] == ["DET", "NOUN"] and how(made) == ["adjudicated"]

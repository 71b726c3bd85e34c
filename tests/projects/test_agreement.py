import json

import pytest
from sklearn.metrics import cohen_kappa_score

from tests.projects.conftest import run_jobs
from tests.support.files import span


def labelled(study, **people):
    made = study("sentiment")
    for name, labels in people.items():
        made.load(
            [{"text": f"Gap {n}", "sentiment": label} for n, label in enumerate(labels) if label], "--annotator", name
        )
    return made


def values(result):
    return {name: figure["reason"] or figure["value"] for name, figure in result["measures"].items()}


def test_no_item_in_common_gives_no_number(study):
    made = labelled(study, a=["positive", None], b=[None, "negative"])
    assert set(values(made.agreement()["sentiment"]).values()) == {"no shared items"}
    assert "No shared items" in made.lead.page("")


def test_one_label_throughout_leaves_the_coefficients_undefined(study):
    made = labelled(study, a=["positive"] * 5, b=["positive"] * 5)
    undefined = dict.fromkeys(
        ["cohen_kappa", "scott_pi", "fleiss_kappa", "alpha_nominal"], "only one category was used"
    )
    assert values(made.agreement()["sentiment"]) == {
        "observed_agreement": 1,
        "randolph_kappa": 1,
        "gwet_ac1": 1,
        **undefined,
    }
    assert "only one category was used" in made.lead.page("")


def test_skew_gets_a_note(study):
    made = labelled(study, a=["positive"] * 10, b=["positive"] * 9 + ["negative"])
    found = values(made.agreement()["sentiment"])
    assert (found["observed_agreement"], found["alpha_nominal"]) == pytest.approx((0.9, 0))
    assert "Nearly all answers fall in one category" in made.lead.page("")


def test_the_figure_is_pooled_and_not_a_mean_over_documents(study):
    made = study("pos")
    for name, last in (("a", ["NOUN", "VERB"]), ("b", ["VERB", "NOUN"])):
        documents = {"long": ["NOUN", "VERB"] * 50, "short": last}
        records = [
            {"document": key, "tokens": [f"{key}{n}"], "upos": [tag]}
            for key, tags in documents.items()
            for n, tag in enumerate(tags)
        ]
        made.load(records, "--annotator", name)
    assert values(made.agreement()["upos"])["cohen_kappa"] == pytest.approx(0.96, abs=0.002)


def test_with_three_people_each_pair_gets_cohens_kappa(study, hakam):
    p, n = "positive", "negative"
    people = {"a": [p, p, n, n, p], "b": [p, n, n, n, None], "c": [n, p, n, p, p]}
    made = labelled(study, **people)
    result = made.agreement()["sentiment"]
    assert len(result["pairs"]) == 3
    for pair in result["pairs"]:
        both = [row for row in zip(*(people[name] for name in pair["annotators"]), strict=True) if all(row)]
        assert pair["value"] == pytest.approx(cohen_kappa_score(*zip(*both, strict=True)))
    assert json.loads(hakam("project", "agreement", made.slug, "--json").stdout)["layers"]["sentiment"] == result
    theirs = [(own, other) for name in "bc" for own, other in zip(people["a"], people[name], strict=True) if other]
    assert result["people"]["a"]["others"]["value"] == pytest.approx(cohen_kappa_score(*zip(*theirs, strict=True)))
    assert "?annotator=a&amp;annotator=c" in made.lead.page("agreement/")


@pytest.mark.parametrize(
    "first, second, exact, overlapping",
    [
        ([span(0, 10, "PER")], [span(5, 10, "PER")], 0, 1),
        ([span(0, 10, "PER")], [], 0, 0),
        ([span(0, 10, "PER")], [span(0, 11, "PER")], 1, 1),
        ([span(0, 4, "PER"), span(5, 10, "PER")], [span(5, 10, "PER"), span(0, 4, "PER")], 1, 1),
    ],
)
def test_spans(study, first, second, exact, overlapping):
    made = study("ner", ["Amir Temur keldi", "Bahor keldi"])
    for name, spans in (("a", first), ("b", second)):
        made.person(name).answer({"entities": spans}, {"entities": []})
    result = made.agreement()["entities"]
    assert (values(result)["span_f1"], values(result)["span_f1_overlap"]) == (exact, overlapping)
    assert (result["items"], result["units"], made.status("disputed")) == (2, 5, (1 - exact,))


@pytest.mark.parametrize("sees", ["nothing", "the dispute", "a colleague's export", "the gold"])
def test_a_revision_made_after_seeing_other_answers_stays_out(study, hakam, sees):
    made = study("sentiment", ["Bir."])
    hakam("project", "set", made.slug, "self_adjudication=true")
    made.person("a").answer({"sentiment": "positive"})
    both = made.person("both", "annotator", "lead")
    [assignment] = both.answer({"sentiment": "negative"})
    if sees == "the dispute":
        both.call("post", "disputes/next/")
    elif sees != "nothing":
        made.lead.decide(made.lead.call("post", "disputes/next/"), {"sentiment": "positive"})
        export = both.call("post", "exports/", {"format": "csv", "annotator": "" if sees == "the gold" else "a"}, 202)
        run_jobs()
        assert b"positive" in b"".join(
            both.get(f"/api/v1/projects/{made.slug}/exports/{export['id']}/file/").streaming_content
        )
    both.submit(assignment, {"sentiment": "positive"}, revision=1)
    assert values(made.agreement()["sentiment"])["observed_agreement"] == (sees == "nothing")


def test_downloading_an_old_export_leaves_earlier_blind_answers_in(study):
    made = study("sentiment", ["Bir."])
    made.person("a").answer({"sentiment": "positive"})
    export = made.lead.call("post", "exports/", {"format": "csv", "annotator": "a"}, 202)
    run_jobs()
    both = made.person("both", "annotator", "lead")
    both.answer({"sentiment": "positive"})
    list(both.get(f"/api/v1/projects/{made.slug}/exports/{export['id']}/file/").streaming_content)
    made.status()
    assert made.agreement()["sentiment"]["items"] == 1

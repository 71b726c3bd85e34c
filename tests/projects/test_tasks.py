"""Several tasks on one corpus, suggestions, and the layers of a treebank."""

import conllu
import pytest

from hakam_projects.annotation.models import Annotation
from tests.projects.conftest import run_jobs
from tests.support.files import span


def arcs(*heads):
    return [{"head": head, "relation": "dep" if head else "root"} for head in heads]


TREE = {"lemma": ["u", "kel"], "upos": ["PRON", "VERB"], "xpos": {}, "feats": {}, "dependencies": arcs(2, 0)}


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"dependencies": arcs(2, 1)}, "Break the cycle"),
        ({"dependencies": arcs(1, 0)}, "Break the cycle"),
        ({"dependencies": arcs(3, 0)}, "id of a word"),
        ({"dependencies": [{"head": 2}, *arcs(0)]}, "needs a head and a relation"),
        ({"dependencies": [{"head": 2, "relation": "x:y"}, *arcs(0)]}, "not a label"),
        ({"feats": ["Case=Zzz", None]}, "not a label"),
        ({"lemma": [" ", "kel"]}, "Give a value"),
    ],
)
def test_a_tree_that_does_not_fit_is_refused(study, change, cause):
    person = study("treebank", ["U keldi"]).person("a")
    assert cause in person.submit(person.next(), TREE | change, status=400)[f"answer.{next(iter(change))}"][0]


def test_features_in_another_order_agree_and_two_heads_do_not(study):
    made = study("treebank", ["U keldi"])
    made.person("a").answer(TREE | {"feats": ["Number=Sing|Case=Nom", None]})
    made.load(
        [
            {
                "text": "U keldi",
                "tokens": ["U", "keldi"],
                **{name: TREE[name] for name in ("lemma", "upos")},
                "feats": ["Number=Sing|Case=Nom", None],
                "head": [0, 0],
                "deprel": ["dep", "root"],
            }
        ],
        "--annotator",
        "b",
    )
    [point] = made.lead.call("post", "disputes/next/")["points"]
    assert [option["marks"][0]["label"] for option in point["options"][:2]] == ["dep → root", "dep → keldi (2)"]
    assert made.agreement()["dependencies"]["measures"]["uas"]["value"] == 0.5


def test_a_later_task_reads_an_earlier_ones_gold_only_when_the_lead_says_so(study, hakam):
    made = study("corpus-extended", ["Ha. Ali keldi."], overlap=1)
    person = made.person("a")
    for spans in ([], [span(0, 3, "PER")]):
        named = person.next(task="ner")
        person.submit(named, {"entities": spans}, task="ner")
    run_jobs()
    assert person.next(task="coreference")["context"] == {}
    hakam("project", "set", made.slug, "shows=entities", "--task", "coreference")
    assert person.next(task="coreference")["context"] == {"entities": [{"label": "PER", "extent": [4, 7]}]}


def test_the_lead_maps_a_layer_to_a_column(study):
    made = study("pos")
    made.add_layer("role", "tags", ["A"], task="pos")
    made.load([{"tokens": ["Ha"], "upos": ["INTJ"], "role": ["A"]}], "--gold")
    assert conllu.parse(made.export("conllu"))[0][0]["misc"] == {"role": "A"}
    word = conllu.parse(made.export("conllu", "--column", "role=xpos"))[0][0]
    assert (word["xpos"], word["misc"]) == ("A", None)
    made.export("conllx", "--layers", "upos,role", status=2)
    made.export("conllx", "--column", "role=upos", status=2)


def test_imported_suggestions_are_off_until_turned_on_and_are_recorded(study, hakam):
    made = study("pos", ["U keldi", "Ha", "Yo‘q"])
    made.load([{"tokens": ["U", "keldi"], "upos": ["PRON", "NOUN"]}], "--suggestions")
    first, second = made.person("a"), made.person("b")
    assert first.next()["suggestion"] == {} and made.status("annotations", "gold") == (0, 0)
    hakam("project", "set", made.slug, "suggestions=imported")
    assert (first.next()["suggestion"], first.next()["answer"]) == ({"upos": {"1": "PRON", "2": "NOUN"}}, {})
    first.answer({"upos": ["PRON", "VERB"]}, {"upos": ["INTJ"]}, {"upos": ["INTJ"]})
    second.answer({"upos": ["PRON", "VERB"]}, {"upos": ["INTJ"]}, {"upos": ["PART"]})
    assert list(Annotation.objects.order_by("id").values_list("source", "accepted")[:2]) == [
        ("assisted", {"upos": {"1": "PRON"}}),
        ("typed", None),
    ]
    found = made.agreement()["upos"]
    assert [each["measures"]["observed_agreement"]["value"] for each in (found, found["independent"])] == [0.75, 0.5]
    assert "without suggestions" in made.lead.page("")


def test_the_most_frequent_analysis_goes_by_match_key(study, hakam):
    made = study("pos")
    made.load([{"tokens": ["o‘t", "O'T", "oʻt"], "upos": ["VERB", "NOUN", "NOUN"]}], "--gold")
    made.load(["Ўт yangi"])
    hakam("project", "set", made.slug, "suggestions=frequent", "language=uz")
    run_jobs()
    assert made.person("a").next()["suggestion"] == {"upos": {"1": "NOUN"}}


def test_an_ordinal_scale_takes_its_order_from_the_labels(study):
    made = study("sentiment")
    made.add_layer("rating", "scale", ["low", "mid", "high"], size="document")
    for name, labels in (("a", ["Low", "mid", "high"]), ("b", ["mid", "mid", "high"])):
        made.load([{"text": f"Gap {n}", "rating": label} for n, label in enumerate(labels)], "--annotator", name)
    assert made.agreement()["rating"]["measures"]["alpha_ordinal"]["value"] == pytest.approx(7 / 9)
    assert "not a label" in made.load([{"text": "Gap 0", "rating": "top"}], "--annotator", "c", status=2)
    made.add_layer("score", "scale", ["a", "b"], options=["numeric"], status=400)

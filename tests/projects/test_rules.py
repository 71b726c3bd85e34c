import pytest

from tests.projects.conftest import run_jobs
from tests.support.files import RICH_SENTENCE, tagged

TENSE = {"layer": "upos", "label": "verb", "requires": True, "other": "feats", "labels": ["Tense"], "blocking": True}
NO_CASE = TENSE | {"requires": False, "labels": ["Case"], "blocking": False}
SUBJECT = {
    "layer": "dependencies",
    "label": "nsubj",
    "requires": True,
    "other": "upos",
    "labels": ["NOUN", "PRON"],
    "blocking": True,
}


@pytest.fixture
def made(study):
    made = study("treebank", ["U keldi"])
    made.path = f"tasks/{made.project.tasks.get().pk}/"
    made.lead.call("put", f"{made.path}rules/", {"rules": [TENSE, NO_CASE, SUBJECT]})
    return made


def answer(tag="PRON", features="Tense=Past"):
    arcs = [{"head": 2, "relation": "nsubj:pass"}, {"head": 0, "relation": "root"}]
    return {"lemma": ["u", "kel"], "upos": [tag, "VERB"], "xpos": {}, "feats": [None, features], "dependencies": arcs}


def test_a_rule_refuses_an_answer_or_flags_it(made):
    person = made.person("ali")
    held = person.next()
    assert person.submit(held, answer(features=None), status=400) == {
        "answer.upos": ["“keldi”: VERB in upos needs Tense in feats."]
    }
    assert "“U”: nsubj" in str(person.submit(held, answer("ADV"), status=400))
    person.submit(held, answer(features="Case=Nom|Tense=Past"))
    [flagged] = made.lead.call("get", "agenda/")["flagged"]
    assert (flagged["by"], flagged["rules"]) == ("ali", ["“keldi”: VERB in upos rules out Case in feats."])
    assert "rules out" in made.lead.page("cases/") and "rules out" not in person.page("cases/")
    person.submit(held, answer(), revision=1)
    assert made.lead.call("get", "agenda/")["flagged"] == []


def test_a_rule_names_real_labels_and_follows_a_renamed_one(made):
    assert "no label “VRB”" in str(
        made.lead.call("put", f"{made.path}rules/", {"rules": [TENSE | {"label": "VRB"}]}, 400)
    )
    made.hakam("mend", "label", made.slug, "upos", "PRON", "--to", "P")
    person = made.person("ali")
    person.submit(person.next(), answer("P"))


def test_the_rules_run_over_gold_and_imports(made):
    made.hakam("project", "screen", made.slug)
    made.load(RICH_SENTENCE.replace("\tPRON\t", "\tADV\t"), "--gold", name="a.conllu")
    made.load(RICH_SENTENCE.replace("\tPRON\t", "\tX\t"), "--annotator", "tagger", name="a.conllu")
    lines = [line.split("\t") for line in made.hakam("project", "screen", made.slug, status=1).stdout.splitlines()]
    assert [line[1] for line in lines if line[3].startswith("nsubj")] == ["gold", "tagger"]
    made.lead.page(f"rules/{made.path[6:]}", {"run": ""})
    run_jobs()
    assert "nsubj in dependencies needs NOUN, PRON in upos: 2" in made.lead.page(f"rules/{made.path[6:]}")


def test_a_run_that_ends_while_its_report_is_read_is_not_missed(study, monkeypatch):
    made = study("pos")
    made.load(tagged("Bir/NUM"), "--gold")
    path = f"tasks/{made.project.tasks.get().pk}/screening/"
    made.lead.call("post", path, status=202)
    monkeypatch.setattr("hakam_projects.coaching.screening.busy", lambda *_job: run_jobs() or False)
    assert made.lead.call("get", path)["checked"] == 1

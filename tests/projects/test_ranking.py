"""A best-worst study: its design, its answers and its scores."""

import csv
import io
import json
from collections import Counter

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from hakam_projects.projects.models import Document, Unit
from hakam_projects.ranking.models import Score
from hakam_scoring import bestworst
from tests.projects.best_worst import HEADER, fetched, ids, judge, scores, things, tuples
from tests.projects.conftest import run_jobs
from tests.projects.furniture import patterns


def test_a_study_has_the_design_of_the_command_whatever_its_settings_were(study, hakam, tmp_path):
    made = study("bws", things(*range(12)))
    made.set("tuple_size=3", "design_seed=7", "appearances=5")
    hakam(
        "bws",
        "tuples",
        tmp_path / "given.jsonl",
        "--size=3",
        "--seed=7",
        "--appearances=5",
        "--output",
        tmp_path / "t.csv",
    )
    assert fetched(made, "design/tuples.csv") == (tmp_path / "t.csv").read_bytes().decode()
    before = tuples(made)
    made.set("appearances=6")
    assert (made.status("items"), tuples(made)[:20]) == ((24,), before)


def test_each_person_has_their_own_order_which_their_answer_keeps(study):
    made = study("bws", things(*range(12)))
    ali, vali = made.person("ali"), made.person("vali")
    assert ids(ali.next()) == ids(ali.next())
    first, second = ({each["item"]["id"]: ids(each) for each in judge(person)} for person in (ali, vali))
    assert all(sorted(first[key]) == sorted(second[key]) for key in first)
    assert sum(first[key] != second[key] for key in first) > 16
    exported = made.export("jsonl", "--annotator", "ali")
    assert [row["items"] for row in exported] == list(first.values())
    assert all(row["quality"] == {"best": max(row["items"]), "worst": min(row["items"])} for row in exported)
    assert made.status() == (24, 48, 0, 0)


def test_the_server_refuses_what_is_no_judgment(study):
    made = study("bws", things(*range(6)))
    person = made.person("ali")
    assignment = person.next()
    one, two, *_rest = ids(assignment)
    for value in ({"best": one, "worst": one}, {"best": one}, {"best": "n99", "worst": two}):
        person.submit(assignment, {"quality": value}, status=400)
    made.change_layer("quality", options=["optional"])
    person.submit(assignment, {"quality": None}, status=400)
    made.add_layer("size", "bestworst", [])
    person.submit(assignment, {"quality": None, "size": {"best": one, "worst": two}})
    assert made.export("jsonl") == [{"items": ids(assignment), "annotator": "ali", "size": {"best": one, "worst": two}}]


def test_more_items_and_more_judgments_leave_the_earlier_ones(study):
    made = study("bws", things(*range(12)), overlap=1)
    person = made.person("ali")
    judge(person)
    before, judged = tuples(made), made.export("jsonl")
    made.load(things(12, *range(12)))
    assert [(row["item_id"], row["score"]) for row in scores(made)["items"]][-1] == ("n12", None)
    assert all("n12" in ids(each) for each in judge(person))
    assert made.lead.call("patch", "design/", {"appearances": 14}, 202)["wishes"] == {"appearances": 14}
    run_jobs()
    assert set(Counter(name for row in tuples(made) for name in row).values()) <= {14, 15}
    assert len(judge(person)) > 5
    assert (tuples(made)[:24], made.export("jsonl")[:24]) == (before, judged)
    made.set("overlap=2")
    assert len(judge(made.person("vali"))) == len(tuples(made))
    assert scores(made)["items"][0]["item_id"] == "n12"
    assert "another text" in made.load([{"id": "n03", "text": "Three."}], status=2)
    assert "tuple_size" in made.lead.call("patch", "design/", {"tuple_size": 3}, 400)


def test_an_impossible_design_is_refused_with_the_reason(study, hakam):
    made = study("bws")
    assert "only 3" in made.load(things(1, 2, 3), status=2)
    assert not Unit.objects.exists()
    made.load(things(*range(5)))
    before = tuples(made)
    assert "only 5" in hakam("project", "set", made.slug, "tuple_size=6", status=2).output
    made.lead.call("patch", "design/", {"tuple_size": 9}, 400)
    made.lead.call("patch", "design/", {"tuple_size": 6}, 202)
    run_jobs()
    design = made.lead.call("get", "design/")
    assert ("only 5" in design["problem"], design["tuple_size"], tuples(made)) == (True, 4, before)
    assert "only 5" in made.lead.page("ranking/design/")


def test_a_later_setting_wins_over_one_that_waits_for_its_job(study):
    made = study("bws", things(*range(8)))
    made.lead.call("patch", "design/", {"appearances": 14}, 202)
    made.set("appearances=10")
    run_jobs()
    assert (made.lead.call("get", "design/")["appearances"], len(tuples(made))) == (10, 20)


def test_items_meet_within_their_group_which_people_see(study):
    made = study("bws", overlap=1)
    made.load(things(*range(4), source="Bir") + things(*range(4, 9), source="Ikki"), "--group-column", "source")
    made.load(things(9, source="Ikki"))
    assert "source" in made.load(things(10), status=2)
    for each in judge(made.person("ali")):
        assert {"Bir" if name < "n04" else "Ikki" for name in ids(each)} == {each["item"]["group"]}
    assert Counter(row["part"] for row in scores(made)["items"]) == {1: 6, 2: 4}
    assert "2 parts" in made.lead.page("ranking/")


@pytest.mark.parametrize("method", ["counting", "bradley_terry", "plackett_luce"])
def test_the_job_and_the_commands_give_the_same_scores(study, hakam, tmp_path, method):
    made = study("bws", things(*range(9)))
    judge(made.person("ali"))
    judge(made.person("vali"), best=lambda row: sorted(row)[2])
    made.lead.call("post", "study/", {"method": method}, 202)
    listed = scores(made)
    made.export("csv")
    files = [tmp_path / "exported.csv", "--items", tmp_path / "given.jsonl", "--method", method]
    for source in (["--project", made.slug], files):
        hakam("bws", "score", *source, "--output", tmp_path / "s.tsv")
        table = (tmp_path / "s.tsv").read_bytes().decode()
        assert table == fetched(made, f"layers/{made.layer('quality')['id']}/scores/scores.tsv")
    rows = list(csv.DictReader(io.StringIO(table), delimiter="\t"))
    for name in ("score", "low", "high", "se", "rank", "best_count", "worst_count", "appearances"):
        assert [row[name] for row in listed["items"]] == pytest.approx([float(row[name]) for row in rows], abs=1e-6)
    assert [row["item_id"] for row in scores(made, "q=NUMBER+7")["items"]] == ["n07"]


def test_a_fit_that_fails_is_shown_and_leaves_no_scores(study, monkeypatch):
    def fail(*_arguments):
        raise bestworst.FitError

    made = study("bws", things(*range(5)))
    judge(made.person("ali"))
    assert scores(made)["items"]
    monkeypatch.setattr(bestworst, "score", fail)
    made.lead.call("post", "study/", {}, 202)
    assert not scores(made)["items"]
    assert "did not converge" in made.lead.page("ranking/")


def test_the_page_names_who_follows_positions_and_asks_for_more(study):
    made = study("bws", things(*range(20)), overlap=3)
    for name in ("ali", "vali"):
        judge(made.person(name))
    judge(made.person("idle"), best=lambda row: row[0], worst=lambda row: row[3])
    made.set("target=0.99")
    run_jobs()
    found = made.lead.call("get", "study/")
    people = {each["name"]: each for each in found["layers"]["quality"]["annotators"]}
    assert (found["judgments"], found["awaited"], people["idle"]["biased"]) == (120, 0, True)
    assert people["idle"]["agreement"]["high"] < people["ali"]["agreement"]["low"]
    page = made.lead.page("ranking/")
    assert all(words in page for words in ("has not settled", "Ask for more judgments", "Position 1: best 100%"))
    same = [each["text"] for each in made.lead.call("get", "alerts/")["results"] if "same answer" in each["text"]]
    assert same == ["idle gave the same answer to their last 30 items in bws: best 1, worst 4"]


def test_training_checks_and_quotas(study):
    made = study("bws", things(*range(12)), overlap=1)
    made.load(HEADER[:-1] + ",explanation\nn01,n02,n03,n04,n04,n01,Four is most.\n", "--practice", name="p.csv")
    checks = HEADER + "".join(f"x{n},y{n},z{n},w{n},z{n},w{n}\n" for n in range(12))
    made.load(checks, "--checks", name="c.csv")
    assert "Already in the study: 12" in made.load(checks, "--checks", name="c.csv")
    assert "line 2" in made.load(HEADER + "a,b,c,d,a,a\n", "--checks", name="c.csv", status=2)
    made.set("training=yes", "check_rate=0.5", "quota=10")
    good, bad = made.person("good"), made.person("bad")
    lesson = good.submit(good.next(), {"quality": {"best": "n03", "worst": "n01"}})["lesson"]
    assert (lesson["explanation"], lesson["differences"][1]["words"]) == ("Four is most.", "Number 4.")
    done = judge(good)
    assert (len(done), sum(ids(each)[0][0] != "n" for each in done)) == (10, 5)
    made.set("quota=0")
    judge(bad, best=min, worst=max)
    assert bad.next(403)["code"] == "paused"
    assert {row["item_id"][0] for row in scores(made)["items"]} == {"n"}
    assert len(made.export("jsonl", "--annotator", "good")) == 5
    team = {
        row["name"]: row["checks"]["value"]
        for row in json.loads(made.hakam("project", "team", made.slug, "--json").stdout)["people"]
    }
    assert team == {"good": 1, "bad": 0}


def test_no_other_page_breaks_or_speaks_of_gold(study, hakam):
    made = study("bws", things(*range(6)))
    task, layer = made.project.tasks.get().pk, made.layer("quality")["id"]
    ali = made.person("ali")
    made.load(HEADER + "n01,n02,n03,n04,n04,n01\n", "--checks", name="c.csv")
    hakam("project", "pilot", made.slug, "--start", 2)
    assert len(judge(ali)) == 2
    hakam("project", "pilot", made.slug, "--open-main")
    [first, *_rest] = judge(ali, 5)
    ali.call("post", f"assignments/{first['id']}/flag/", {"text": "Why?"}, 201)
    ali.call("post", f"assignments/{ali.next()['id']}/skip/", {"reason": "Odd"})
    judge(made.person("vali"))
    run_jobs()
    values = {
        "slug": made.slug,
        "task_id": task,
        "layer_id": layer,
        "member_id": made.project.members.get(name="ali").pk,
    }
    values |= {"item_id": first["item"]["id"], "sentence_id": made.project.sentences.first().pk}
    for pattern in patterns():
        if "slug" in (names := pattern.pattern.converters.keys()) and names <= values.keys():
            for person in (made.lead, ali):
                url = reverse(pattern.name, kwargs={name: values[name] for name in names})
                assert person.get(url, follow=True).status_code < 500
    run_jobs()
    for path in ("", "export/", "skipped/", f"settings/tasks/{task}/", "import/"):
        assert "gold" not in made.lead.page(path).lower().partition("<main")[2], path
    assert made.lead.get(f"/p/{made.slug}/agreement/")["Location"].endswith(f"/ranking/{layer}/")
    assert (made.agreement(), made.status("gold", "disputed", "skipped")) == ({}, (0, 0, 1))
    assert len(ali.call("get", "search/?label=best&within=own")["hits"]) == 5
    dispute = made.lead.call("get", f"disputes/{first['item']['id']}/")
    made.lead.decide(dispute, {"quality": dict(zip(("best", "worst"), ids(first), strict=False))}, status=400)
    made.add_layer("mood", "label", ["a"], status=400)
    study("ner").add_layer("size", "bestworst", [], status=400)
    hakam("project", "set", made.slug, "audit_share=0.5", status=2)
    made.load(things(1), "--gold", status=2)
    made.lead.call("delete", f"?confirm={made.slug}", status=204)
    run_jobs()
    assert not any(model.objects.exists() for model in (Unit, Document, Score))


def test_mending_an_item_leaves_its_judgments(study):
    made = study("bws", things(*range(4)), overlap=1)
    person = made.person("ali")
    judge(person, 3)
    judged, held = made.export("jsonl"), person.next()
    [sentence] = made.lead.call("get", "sentences/?q=number+3")["sentences"]
    made.lead.call("post", f"sentences/{sentence['id']}/mend/", {"action": "respell", "word": 2, "text": "three or so"})
    person.submit(held, {"quality": {"best": "n03", "worst": "n00"}}, status=409, edition=held["item"]["edition"])
    assert {"id": "n03", "text": "Number three or so."} in person.next()["item"]["units"]
    assert (made.export("jsonl"), scores(made)["items"][0]["text"]) == (judged, "Number three or so.")
    assert len(person.call("get", "search/?words=three&within=own")["hits"]) == 3


def test_the_pages_queries_do_not_grow_with_the_study(study):
    counts = []
    for size in (6, 120):
        made = study("bws", things(*range(size)))
        judge(made.person("ali"), 5)
        run_jobs()
        with CaptureQueriesContext(connection) as queries:
            made.lead.page("ranking/")
            judge(made.person("ali"), 1)
        counts.append(len(queries))
    assert counts[0] == counts[1]
    first = scores(made)
    assert (len(first["items"]), len(scores(made, "after=100")["items"]), first["after"]) == (50, 20, 50)

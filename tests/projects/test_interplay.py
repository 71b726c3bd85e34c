"""Checks, pilots, cases and decisions, as they meet mending, search and changes of settings."""

import re
from datetime import timedelta

from django.utils import timezone

from hakam_projects.annotation import leases
from hakam_projects.annotation.models import Assignment, Item, Key
from hakam_projects.discussion.models import Comment
from tests.projects.conftest import run_jobs
from tests.support.files import span

GOOD, BAD, MID = ({"sentiment": label} for label in ("positive", "negative", "neutral"))


def task(made):
    return f"tasks/{made.project.tasks.first().pk}/"


def is_check(each):
    return each["item"]["text"].startswith("Sinov")


def checked(study):
    made = study("sentiment", [f"Matn {n}" for n in range(100)])
    made.load([{"text": f"Sinov {n}", **GOOD} for n in range(30)], "--checks")
    made.set("check_rate=0.25", "pause_below=0")
    return made


def flag(person, assignment):
    return person.call("post", f"assignments/{assignment['id']}/flag/", {"text": "Why?"}, 201)["id"]


def test_rename_keeps_adjudicated_gold_after_an_unchanged_resubmission(study):
    made = study("sentiment", ["Bir"])
    ali, vali = made.person("ali"), made.person("vali")
    [own] = ali.answer(GOOD)
    vali.answer(BAD)
    made.lead.decide(made.lead.dispute(), GOOD)
    ali.submit(own, GOOD, revision=1)
    assert made.status("gold", "disputed") == (1, 0)
    made.hakam("mend", "label", made.slug, "sentiment", "positive", "--to", "good")
    assert made.status("gold", "disputed") == (1, 0)


def test_a_trainee_reads_replies_only_after_answering(study):
    made = study("sentiment", ["Bir"])
    made.load([{"text": "Mashq", **GOOD}], "--practice")
    made.set("training=yes")
    ali = made.person("ali")
    thread = flag(ali, ali.next())
    made.lead.call("post", f"threads/{thread}/", {"step": "comment", "text": "Read section 2."})
    Assignment.objects.update(expires_at=timezone.now() - timedelta(minutes=1))
    leases.release_expired(made.project)
    ali.call("post", f"threads/{thread}/", {"step": "reveal"}, 409)
    ali.submit(ali.next(), GOOD)


def test_sent_back_then_joined_does_not_trap_the_annotator(study):
    made = study("ner")
    made.load("Bir gap. Ikki gap. Uch gap.", name="a.txt")
    ali, vali = made.person("ali"), made.person("vali")
    ali.answer({"entities": []})
    vali.answer({"entities": [span(0, 3, "PER")]})
    made.lead.refer(made.lead.dispute()["item"]["id"], "returned", "Look again")
    made.hakam("mend", "text", made.slug, "Bir", "join_sentences")
    held = ali.next()
    assert not held["comment"]
    ali.submit(held, {"entities": []})


def test_overlap_change_keeps_the_test_and_explanations(study):
    made = study("sentiment", [f"Matn {n}" for n in range(6)])
    for name in ("ali", "vali"):
        made.person(name).answer(*[GOOD] * 4)
    run_jobs()
    for use in ("practice", "test"):
        made.lead.call("post", f"{task(made)}keys/", {"use": use, "count": 2}, 201)
    made.set("training=yes")
    made.set("overlap=3")
    run_jobs()
    first = made.person("new").next()
    assert (first["stage"], first["notice"], Key.objects.count()) == ("practice", "", 4)


def test_corrected_key_rescores(study):
    made = study("sentiment", [f"Matn {n}" for n in range(20)])
    made.load([{"text": f"Sinov {n}", **BAD} for n in range(6)], "--gold")
    made.lead.call("post", f"{task(made)}keys/", {"use": "check", "count": 6}, 201)
    made.set("check_rate=1", "pause_below=0")
    made.person("ali").answer(*[GOOD] * 6)
    for item in Key.objects.values_list("item", flat=True):
        made.lead.decide(made.lead.call("get", f"disputes/{item}/"), GOOD)
    run_jobs()
    [row] = made.lead.call("get", "team/")["results"]
    assert (row["checks"]["value"], row["confusions"]) == (1, [])


def test_own_confusions_do_not_point_at_a_check(study):
    made, moved = checked(study), []
    ali, last = made.person("ali"), 0
    for _item in range(28):
        [held] = ali.answer(BAD)
        run_jobs()
        now = sum(each["count"] for each in ali.call("get", "team/")["results"][0]["confusions"])
        moved += [(held["item"]["text"], now)] * (now != last)
        last = now
    assert not moved


def test_going_back_does_not_rewrite_a_check(study):
    made = checked(study)
    ali = made.person("ali")
    for each in filter(is_check, ali.answer(*[BAD] * 24)):
        ali.submit(each, GOOD, revision=1)
    run_jobs()
    assert made.lead.call("get", "team/")["results"][0]["checks"]["value"] == 0


def test_own_search_does_not_sort_checks_apart(study):
    ali = checked(study).person("ali")
    ali.answer(*[GOOD] * 16)
    run_jobs()
    kinds = [each["words"][0] for each in ali.call("get", "search/?label=positive&within=own")["hits"]]
    assert kinds != sorted(kinds), kinds


def test_search_does_not_give_the_answer_to_an_imported_test(study):
    made = study("sentiment", ["Matn"])
    for how in ("--gold", "--test"):
        made.load([{"text": "Sinov bir", **GOOD}], how)
    made.set("training=yes")
    run_jobs()
    ali = made.person("ali")
    assert ali.next()["stage"] == "test"
    assert ali.call("get", "search/?words=sinov bir")["hits"] == []


def test_suggestions_do_not_tell_checks(study):
    made = checked(study)
    made.load([{"text": f"Matn {n}", **MID} for n in range(100)], "--suggestions")
    made.set("suggestions=imported")
    seen = made.person("ali").answer(*[GOOD] * 12)
    assert len({bool(each["suggestion"]) for each in seen}) == 1, {(is_check(e), bool(e["suggestion"])) for e in seen}


def test_context_does_not_tell_checks(study):
    made = study("sentiment", [{"text": f"Matn {n}"} for n in range(20)])
    made.load([{"text": f"Matn {n}", **MID} for n in range(20)], "--gold")
    made.add_layer("topic", "label", ["a", "b"], size="document")
    made.load([{"text": f"Sinov {n}", "topic": "a", **MID} for n in range(10)], "--checks")
    made.project.tasks.filter(name="topic").update(shows=[made.layer("sentiment")["id"]], check_rate=0.25)
    seen = made.person("ali").answer(*[{"topic": "a"}] * 12)
    found = {(is_check(each), bool(each["context"]["sentiment"])) for each in seen}
    assert len({each[1] for each in found}) == 1, found


def test_an_outcome_in_the_guidelines_leaves_agreement(study):
    made = study("sentiment", ["Qiyin gap", "Oson gap"])
    ali, vali = made.person("ali"), made.person("vali")
    made.lead.call("post", f"{task(made)}pilot/", {"size": 2}, 201)
    thread = flag(ali, ali.answer(BAD)[0])
    made.lead.call("post", f"threads/{thread}/", {"step": "resolve", "text": "It is positive.", "to_guidelines": True})
    assert "Qiyin gap" in made.lead.call("put", "guidelines/", {})["text"]
    made.lead.call("delete", f"{task(made)}pilot/", status=204)
    for each in (ali, vali):
        each.call("post", "guidelines/acknowledge/", status=204)
        each.answer(GOOD)
    assert made.agreement()["sentiment"]["items"] == 0


def test_a_closed_pilot_round_keeps_its_result(study):
    made = study("sentiment", [f"Matn {n}" for n in range(10)])
    ali, vali = made.person("ali"), made.person("vali")
    made.lead.call("post", f"{task(made)}pilot/", {"size": 4}, 201)
    ali.answer(GOOD, BAD, GOOD, BAD)
    given = vali.answer(BAD, GOOD, BAD, GOOD)
    made.lead.call("delete", f"{task(made)}pilot/", status=204)
    for each, answer in zip(given, (GOOD, BAD, GOOD, BAD), strict=True):
        vali.post(f"/api/v1/assignments/{each['id']}/submit/", {"revision": 1, "answer": answer})
    while (found := made.lead.call("get", f"{task(made)}pilot/")["results"][0])["refreshing"]:
        run_jobs()
    assert not found["passed"], found["layers"][0]["figure"]


def test_a_pilot_item_whose_reply_was_read_is_still_finished(study):
    made = study("sentiment", ["Qiyin gap", "Oson gap"])
    ali, vali = made.person("ali"), made.person("vali")
    made.lead.call("post", f"{task(made)}pilot/", {"size": 2}, 201)
    thread = flag(ali, ali.answer(BAD)[0])
    made.lead.call("post", f"threads/{thread}/", {"step": "comment", "text": "See section 2."})
    ali.call("post", f"threads/{thread}/", {"step": "reveal"})
    made.lead.call("delete", f"{task(made)}pilot/", status=204)
    vali.answer(GOOD, GOOD), ali.answer(GOOD, GOOD)
    assert made.status("gold") == (2,) and made.agreement()["sentiment"]["items"] == 1


def test_joining_keeps_threads(study):
    made = study("ner")
    made.load("Bir gap. Ikki gap.", name="a.txt")
    ali = made.person("ali")
    flag(ali, ali.answer(*[{"entities": []}] * 2)[1])
    made.hakam("mend", "text", made.slug, "Bir", "join_sentences")
    assert Comment.objects.count() == 1


def test_unchecked_alert_counts_what_was_seen(study):
    made = study("sentiment", [f"Matn {n}" for n in range(20)])
    made.load([{"text": f"Sinov {n}", **GOOD} for n in range(6)], "--gold")
    run_jobs()
    ali = made.person("ali")
    assert len(ali.call("get", "search/?label=positive")["hits"]) == 6
    made.lead.call("post", f"{task(made)}keys/", {"use": "check", "count": 6}, 201)
    made.set("check_rate=0.5")
    assert not any(map(is_check, ali.answer(*[GOOD] * 10)))
    run_jobs()
    assert "unchecked" in [each["kind"] for each in made.lead.call("get", "alerts/")["results"]]


def test_paused_person_cannot_add_gold(study):
    made = study("sentiment", [f"Matn {n}" for n in range(60)], overlap=1)
    made.load([{"text": f"Sinov {n}", **GOOD} for n in range(30)], "--checks")
    ali, skipped = made.person("ali"), []
    for _item in range(3):
        skipped.append(ali.next())
        ali.call("post", f"assignments/{skipped[-1]['id']}/skip/", {"reason": "later"})
    made.set("check_rate=0.5")
    held = ali.next()
    while held:
        held = ali.submit(held, BAD)["next"]
    assert ali.next(status=403)["code"] == "paused"
    ali.submit(skipped[0], BAD, status=403)


def test_resending_brings_adjudicated_gold_back(study):
    made = study("sentiment", ["Bir"])
    ali, vali = made.person("ali"), made.person("vali")
    ali.answer(GOOD), vali.answer(BAD)
    made.lead.decide(made.lead.dispute(), MID)
    made.lead.call("post", f"layers/{made.layer('sentiment')['id']}/resend/", {"labels": ["neutral"]}, 202)
    run_jobs()
    ali.answer(GOOD), vali.answer(BAD)
    assert made.status("gold", "review") == (1, 1) and made.lead.dispute()["review"]


def test_audits_outlive_the_setting(study):
    made = study("sentiment", ["Bir", "Ikki"], overlap=1)
    made.set("audit_share=1")
    made.person("ali").answer(GOOD)
    made.lead.decide(made.lead.dispute(), BAD)
    run_jobs()
    assert made.lead.call("get", "team/")["results"][0]["audits"]
    made.set("audit_share=0")
    run_jobs()
    assert made.lead.call("get", "team/")["results"][0]["audits"]


def test_stale_guideline_form_keeps_an_outcome(study):
    made = study("sentiment", ["Bir"])
    made.lead.call("put", "guidelines/", {"text": "One."})
    ali = made.person("ali")
    thread = flag(ali, ali.next())
    [base] = re.findall(r'name="base" value="(.*?)"', made.lead.page("guidelines/edit/"))
    made.lead.call("post", f"threads/{thread}/", {"step": "resolve", "text": "OUTCOME", "to_guidelines": True})
    assert "One. Two." in made.lead.page("guidelines/edit/", {"text": "One. Two.", "base": base})
    assert "OUTCOME" in made.lead.call("get", "guidelines/draft/")["text"]


def test_deleting_everything(study):
    made = checked(study)
    ali, vali = made.person("ali"), made.person("vali")
    made.lead.call("post", f"{task(made)}pilot/", {"size": 2}, 201)
    flag(ali, ali.answer(GOOD)[0])
    made.lead.call("delete", f"{task(made)}pilot/", status=204)
    ali.answer(*[GOOD] * 6), vali.answer(*[BAD] * 6)
    made.lead.decide(made.lead.dispute(), MID)
    line = made.lead.call("get", "disputes/")["first"][0]
    made.lead.call("post", f"patterns/{line['pattern']}/", {"side": "positive", "points": [line["id"]]}, 201)
    made.add_layer("topic", "label", ["a"], size="document")
    other = made.project.tasks.get(name="topic")
    made.lead.call("post", f"tasks/{other.pk}/pilot/", {"size": 2}, 201)
    flag(ali, ali.next(task="topic"))
    run_jobs()
    made.lead.call("delete", f"layers/{made.layer('topic')['id']}/", status=204)
    run_jobs()
    for path in ("", "team/", "cases/", "disputes/", "guidelines/effect/"):
        made.lead.page(path)
    made.lead.call("delete", f"?confirm={made.slug}", status=204)
    run_jobs()
    assert not Item.objects.exists()


def test_adding_a_layer_after_checks_were_imported(study):
    made = checked(study)
    made.add_layer("topic", "label", ["a"], task=made.project.tasks.get().name)


def test_rename_keeps_gold_when_only_another_layer_was_revised(study):
    made = study("sentiment", ["Bir"])
    made.add_layer("topic", "label", ["a", "b"], task=made.project.tasks.get().name)
    ali, vali = made.person("ali"), made.person("vali")
    [own] = ali.answer(GOOD | {"topic": "a"})
    vali.answer(BAD | {"topic": "b"})
    made.lead.decide(made.lead.dispute(), GOOD | {"topic": "b"})
    ali.submit(own, GOOD | {"topic": "b"}, revision=1)
    made.lead.decide(made.lead.dispute(), GOOD | {"topic": "b"})
    assert made.status("gold", "disputed") == (1, 0)
    made.hakam("mend", "label", made.slug, "sentiment", "positive", "--to", "good")
    assert made.status("gold", "disputed") == (1, 0)


def test_adjudicator_cannot_break_a_blocking_rule(study):
    made = study("sentiment", ["Bir"])
    rule = {"layer": "sentiment", "label": "neutral", "requires": True, "other": "sentiment", "labels": ["positive"]}
    made.lead.call("put", f"{task(made)}rules/", {"rules": [rule | {"blocking": True}]})
    made.person("ali").answer(GOOD), made.person("vali").answer(BAD)
    made.lead.decide(made.lead.dispute(), MID, status=400)


def test_nobody_waits_for_a_paused_person(study):
    made = study("sentiment", ["Bir"])
    ali, vali = made.person("ali"), made.person("vali")
    ali.answer(GOOD), vali.answer(BAD)
    made.project.tasks.get().standings.filter(member__name="vali").update(gate="failed")
    made.lead.refer(made.lead.dispute()["item"]["id"], "returned", "Look again")
    ali.answer(GOOD)
    run_jobs()
    made.lead.dispute()

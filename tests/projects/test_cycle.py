"""Simulated people go through the whole cycle of training, piloting and watching."""

import random

import pytest

from hakam_projects.projects.models import Project
from tests.projects.conftest import run_jobs

LABELS = ["negative", "neutral", "positive"]


def truth(text):
    return LABELS[int(text.split()[-1]) % 3]


def records(name, count):
    return [{"text": f"{name} {n}", "sentiment": truth(f"{n}"), "explanation": f"Because {n}."} for n in range(count)]


class Simulated:
    def __init__(self, made, name, slips):
        self.person, self.slips, self.dice, self.notices = made.person(name), slips, random.Random(name), set()
        self.member = made.project.members.get(name=name).pk

    def work(self, most=1000):
        """Answer until there is nothing more, and return the stages seen and why it ended."""
        stages, held = [], None
        while len(stages) < most:
            if not held:
                reply = self.person.post(f"/api/v1/projects/{self.person.slug}/next/")
                if reply.status_code != 200:
                    return stages, reply.json()["code"] if reply.content else "done"
                held = reply.json()
            right = truth(held["item"]["text"])
            label = self.dice.choice([x for x in LABELS if x != right]) if self.dice.random() < self.slips else right
            stages.append(held["stage"])
            self.notices.add(held["notice"])
            held = self.person.submit(held, {"sentiment": label})["next"]
        return stages, "tired"


@pytest.mark.long
def test_train_pilot_revise_watch_and_retrain(study, settings, mailoutbox):
    settings.HAKAM_MAILS, settings.HAKAM_ADDRESS = True, "https://hakam.example"
    made = study("sentiment", [f"Matn {n}" for n in range(600)])
    lead = made.lead
    lead.post("/account/", {"email": "lead@example.org"}, format="multipart")
    lead.call("put", "guidelines/", {"text": "Judge the writer's feeling."})
    for flag, count in (("practice", 3), ("test", 10), ("checks", 60)):
        made.load(records(flag, count), f"--{flag}")
    made.set("training=yes", "check_rate=0.15")
    task = f"tasks/{made.project.tasks.get().pk}/"
    made.hakam("project", "pilot", made.slug, "--start", 40)

    ali, vali, careless = (Simulated(made, *each) for each in (("ali", 0), ("vali", 0), ("careless", 0.6)))
    assert careless.work() == (["practice"] * 3 + ["test"] * 10, "failed")
    careless.person.call("post", f"team/{careless.member}/", {"task": int(task[6:-1]), "action": "retrain"}, 403)
    for each in (ali, vali):
        assert each.work(13)[1] == "tired" and each.person.next()["stage"] == "pilot"
        each.slips = 0.25  # the guidelines are still vague
        assert each.work() == (["pilot"] * 40, "done")

    def report():
        while (found := lead.call("get", f"{task}pilot/")["results"][0])["refreshing"]:
            run_jobs()
        return found

    first = report()
    assert not first["passed"] and first["layers"][0]["figure"]["high"] < 0.8 and first["layers"][0]["pairs"]
    assert first["done"] == {"ali": 40, "careless": 0, "vali": 40} and made.status() == (600, 0, 0, 0)

    lead.call("put", "guidelines/", {"text": "Judge the writer's feeling. Facts are neutral."})
    lead.call("post", f"{task}pilot/", {"size": 40}, 201)
    for each in (ali, vali):
        assert each.work() == ([], "guidelines") and "<ins>Facts are neutral." in each.person.page("guidelines/")
        each.person.call("post", "guidelines/acknowledge/", status=204)
        each.slips = 0.01
        each.work()
    second = report()
    assert second["passed"] and (second["number"], second["guideline_version"]) == (2, 2)

    lead.call("delete", f"{task}pilot/", status=204)
    for each in (ali, vali):
        assert each.work(250) == (["main"] * 250, "tired")
    run_jobs()

    def alerts():
        return {each["kind"]: each for each in lead.call("get", "alerts/")["results"] if each["kind"] != "fast"}

    assert set(alerts()) == {"failed"}
    ali.work(150)
    vali.slips = 1  # checks fall at random, so with any right answers they might all fall on those
    stages, ending = vali.work()
    assert ending == "paused" and any("reread the guidelines" in each for each in vali.notices) and len(stages) < 80
    run_jobs()
    assert {"drop", "paused"} <= set(alerts()) and lead.get(alerts()["drop"]["link"]).status_code == 200
    assert "has dropped" in lead.page("") and any("https://hakam.example/p/" in each.body for each in mailoutbox)
    assert sum("has dropped" in each.body for each in mailoutbox) == 1 and mailoutbox[0].to == ["lead@example.org"]

    vali.slips = 0
    assert "Retrain now" in vali.person.page(f"team/{vali.member}/")
    vali.person.call("post", f"team/{vali.member}/", {"task": int(task[6:-1]), "action": "retrain"}, 204)
    assert vali.work(20) == (["practice"] * 3 + ["test"] * 10 + ["main"] * 7, "tired")
    run_jobs()
    assert "paused" not in alerts()
    record = Project.objects.get(slug=made.slug).members.get(name="vali").events.order_by("id")
    assert list(record.values_list("kind", flat=True)) == ["qualified", "warned", "paused", "training", "qualified"]
    rows = lead.call("get", "team/")["results"]
    assert [each["name"] for each in rows] == ["ali", "vali", "careless"]
    assert rows[1]["checks"]["low"] < rows[1]["checks"]["value"] < rows[0]["checks"]["value"] and rows[1]["confusions"]
    assert all(each["text"].startswith("Matn") for each in made.export("jsonl"))

from hakam_projects.audit.models import Record
from tests.projects.conftest import run_jobs
from tests.projects.releasing import files, release, reviews
from tests.support.files import tagged


def logged(action):
    return list(Record.objects.filter(action=action).order_by("id").values_list("actor_name", "detail"))


def test_changes_to_a_scheme(study):
    made = study("sentiment", ["Bir"])
    Record.objects.all().delete()
    layer = made.layer("sentiment")["id"]
    made.lead.call("patch", f"layers/{layer}/", {"name": "mood"})
    made.lead.call("patch", f"layers/{layer}/", {"name": "mood"})
    made.set("overlap=3")
    made.hakam("mend", "label", made.slug, "mood", "neutral", "--to", "flat")
    assert logged("scheme") == [
        (made.lead.user.username, "layer mood: name = mood"),
        ("", "task sentiment: overlap = 3"),
        ("", "layer mood: label neutral → flat"),
    ]


def test_changes_to_gold(study):
    made = study("pos")
    made.work(a=tagged("bir/DET"), b=tagged("bir/NUM"))
    judge = made.person("judge", "adjudicator")
    dispute = judge.dispute()
    item, pattern = dispute["item"]["id"], dispute["points"][0]["pattern"]
    points = [each["id"] for each in judge.call("get", f"patterns/{pattern}/")["points"]]
    judge.call("post", f"patterns/{pattern}/", {"side": "DET", "points": points}, 201)
    run_jobs()
    judge.refer(item, "reopened")
    made.load(tagged("ikki/NUM"), "--gold")
    assert logged("gold") == [
        ("judge", "batch of 1 decided"),
        ("judge", "pos of sentence 1 reopened"),
        ("", "import: gold"),
    ]


def test_exports(study):
    made = study("sentiment")
    made.load(reviews(range(30)), "--gold")
    made.export("jsonl")
    files(made.person("ali"), release(made, sharing="sealed"), "")
    assert logged("export") == [
        ("", "file as jsonl"),
        (made.lead.user.username, "release v1: sharing = sealed"),
        ("ali", "release v1 downloaded"),
    ]


def test_changes_to_a_projects_settings(study):
    made = study("sentiment")
    made.lead.call("patch", "", {"show_names": True})
    made.set("self_adjudication=yes", "show_names=yes")
    assert logged("project")[-2:] == [(made.lead.user.username, "show_names = True"), ("", "self_adjudication = True")]

import json

import pytest

from tests.projects.conftest import run_jobs
from tests.projects.releasing import LABELS, files, release, reviews, rows, sides, trial
from tests.support.files import jsonl, read_jsonl, tagged

LONG = "bu gap juda uzun va unda sakkizta so‘z ham bor"


def test_the_check_follows_an_import_and_the_lead_sets_texts_aside_and_back(study):
    made = study("sentiment")
    made.set("language=uz")
    texts = ["Oʻzbek tili boy.", "Ўзбек тили бой", f"Ha, {LONG}.", f"Yo‘q, {LONG}!", "Zo\u200br", "Это русский текст"]
    assert "Duplicates: 1; Near-duplicates: 1" in made.load(texts) and "Duplicates: 1" in made.lead.page("")
    found = made.lead.call("get", "check/?problem=near_duplicate")
    assert found["findings"][0]["text"] == [["Yo‘q, ", False], [LONG, True], ["!", False]]
    assert (found["counts"]["other_script"]["open"], found["counts"]["invisible"]["open"]) == (2, 1)
    assert found["apostrophes"]["ʻ"] == 1 and "<mark>" in made.lead.page("check/")
    made.hakam("project", "check", made.slug, "--set-aside", "duplicate", "--set-aside", "near_duplicate")
    made.set("overlap=1")
    given = made.person("ali").answer(*[{"sentiment": "neutral"}] * 4)
    assert [each["item"]["text"] for each in given] == [texts[at] for at in (0, 2, 4, 5)]
    assert made.status() == (4, 4, 4, 0) and len(made.export("jsonl")) == 4 and "set aside: 2" in made.notes
    assert made.lead.call("post", "check/aside/", {"problem": "other_script", "aside": True}) == {
        "moved": 0,
        "spared": 1,
    }
    made.lead.page("check/", {"problem": "duplicate", "aside": "false", "all": "1"})
    assert made.status("items") == (5,) and made.person("ali").next()["item"]["text"] == texts[1]


def test_gold_that_is_set_aside_comes_back_whole(study):
    made = study("pos")
    made.load(tagged("bir/NUM", "Bir/DET"), "--gold")
    [finding] = made.lead.call("get", "check/")["findings"]
    for aside, count in ((True, 1), (False, 2)):
        made.lead.call("post", "check/aside/", {"problem": "duplicate", "aside": aside, "findings": [finding["id"]]})
        run_jobs()
        assert len(made.export("jsonl")) == len(made.lead.call("get", "search/?words=bir")["hits"]) == count
    made.person("ali").next(status=204)


def test_a_release_records_its_making_and_keeps_groups_and_strata(study, tmp_path):
    made = study("sentiment")
    made.lead.call("put", "guidelines/", {"text": "Be fair."})
    made.load(reviews(range(100)), "--annotator", "Dilnoza", "--licence", "CC0", "--address", "https://example.org")
    made.load(reviews(range(1), sentiment="neutral") + reviews(range(1, 99)), "--annotator", "Sardor")
    made.lead.decide(made.lead.dispute(), {"sentiment": "neutral"})
    found = release(made, groups=["author"], normalise=True, formats=["jsonl", "csv"])
    content = files(made.lead, found)
    manifest = json.loads(content["manifest.json"])
    assert manifest["gold"] == {"sentiment": {"adjudicated": 1, "unanimous": 98}} and manifest["guideline_version"] == 1
    assert [(each["licence"], each["address"]) for each in manifest["sources"]] == [("CC0", "https://example.org")]
    assert manifest["cleaning"] == [{"step": "Sentences left out for lack of gold", "items": 1}]
    assert manifest["agreement"]["sentiment"]["alpha_nominal"]["low"] > 0.8
    assert [(each["roles"], each["items"]) for each in manifest["annotators"]] == [(["annotator"], 99)] * 2 + [
        (["adjudicator"], 1)
    ]
    assert not any(name in text for name in ("Dilnoza", "Sardor") for text in content.values())
    authors = [{row["author"] for row in rows(content[f"{side}.jsonl"])} for side in ("train", "dev", "test")]
    assert (
        sum(map(len, authors)) == 20
        and "O‘quvchi" in content["test.jsonl"]
        and "Oʻquvchi" in content["test.normalised.jsonl"]
    )
    assert "80.0" not in made.lead.page(f"releases/{found['id']}/")

    other = study("sentiment")
    other.load(reviews(range(90)), "--gold")
    other.hakam("project", "release", other.slug, "v1", "--stratify", "sentiment", "--output", tmp_path / "v1")
    other.hakam("verify", tmp_path / "v1")
    assert sorted(each["sentiment"] for each in read_jsonl(tmp_path / "v1" / "test.jsonl")) == sorted(LABELS * 3)


def test_the_next_release_keeps_sides_and_the_first_never_changes(study):
    made = study("sentiment")
    made.load(reviews(range(50)), "--gold")
    first = release(made)
    before, content = sides(made, first), files(made.lead, first)
    tested = next(text for text, side in before.items() if side == "test")
    made.load(
        [
            *reviews(range(50, 80)),
            {"text": tested.upper() + "!", "sentiment": "neutral"},
            *reviews([0], sentiment="positive"),
        ],
        "--gold",
    )
    assert "never changes" in str(release(made, "V1", 400))
    second = release(made, "v2", seed=9)
    after = sides(made, second)
    assert after.items() >= before.items() and after[tested.upper() + "!"] == "test"
    assert [second["result"]["changes"][name] for name in ("added", "removed", "changed")] == [31, 0, 1]
    assert files(made.lead, first) == content


@pytest.mark.parametrize(
    "options, status, cause",
    [
        ({"ratios": [80, 10, 5]}, 400, "add up"),
        ({"formats": ["conll2003"]}, 400, "no place"),
        ({"groups": ["writer"]}, 202, "no item has a field named “writer”"),
        ({"groups": ["file"]}, 202, "group"),
    ],
)
def test_bad_requests_leave_nothing_and_free_their_name(study, settings, tmp_path, options, status, cause):
    settings.MEDIA_ROOT = tmp_path / "files"
    made = study("sentiment")
    made.load(reviews(range(30)), "--gold")
    assert cause in str(release(made, status=status, **options)).lower()
    assert not [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file() and path.suffix != ".lock"]
    assert release(made)["state"] == "done"


@pytest.fixture
def sealed(study):
    """Each sentence has a word of its own. Two people disagreed on it, and the lead decided."""
    made = study("pos", [f"bir w{number}x" for number in range(20)])
    made.ali, made.judge = made.person("ali"), made.person("judge", "adjudicator")
    made.given = {each["item"]["text"]: each for each in made.ali.answer(*[{"upos": ["NUM", "X"]}] * 20)}
    made.work(other=tagged(*(f"bir/DET w{number}x/X" for number in range(20))))
    for number in range(20):
        made.lead.decide(
            dispute := made.lead.dispute(), {"upos": ["DET" if number % 2 else "ADJ", "X"]}, reason=f"r{number}"
        )
    made.pattern = dispute["points"][0]["pattern"]
    made.lead.call("post", f"tasks/{made.project.tasks.get().pk}/keys/", {"use": "practice", "count": 20}, 201)
    made.release = release(made, formats=["conllu"], sharing="sealed")
    made.gold = files(made.lead, made.release)["test.conllu"]
    made.tested = [line[9:] for line in made.gold.splitlines() if line.startswith("# text")]
    assert len(made.tested) == 2
    return made


def test_the_seal_holds_everywhere(sealed):
    made, words = sealed, [text.split()[1] for text in sealed.tested]
    own, layer = made.given[made.tested[0]], made.layer("upos")["id"]
    item = own["item"]["id"]
    made.lead.call("post", f"items/{item}/flag/", {"text": "It is DET."}, 201)
    made.lead.call("post", f"layers/{layer}/consistency/", status=202)
    made.set("suggestions=frequent")
    run_jobs()
    seen = [
        made.ali.call("get", path)
        for path in (
            "feedback/",
            "search/?words=bir",
            "search/?words=bir&within=own",
            "assignments/?limit=50",
            "threads/",
        )
    ]
    paths = [
        "search/?words=bir",
        f"patterns/{made.pattern}/precedent/",
        f"layers/{layer}/consistency/",
        "threads/",
        f"agreement/{layer}/items/?first=DET&second=NUM",
    ]
    seen += [made.judge.call("get", path) for path in paths] + [made.ali.page("work/")]
    assert not any(word in str(each) for word in words for each in seen) and str(seen).count("x") > 50
    assert sum(each["count"] for each in seen[6]["sides"]) == 18
    assert all(word in str(made.lead.call("get", paths[0])) for word in words)
    made.ali.call("get", f"assignments/{own['id']}/", status=403)
    for path in (f"disputes/{item}/", f"items/{item}/history/"):
        made.judge.call("get", path, status=403)
    made.lead.call("post", f"items/{item}/use/", {"use": "example"}, 409)
    assert not any(word in str(made.lead.call("get", f"tasks/{made.project.tasks.get().pk}/keys/")) for word in words)
    made.load([words[0], "w0x w1x w2x"])
    first = made.ali.next()
    offered = [each["suggestion"] for each in (first, made.ali.next(after=first["id"]))]
    assert offered[0] == {} and offered[1]
    made.lead.refer(item, "reopened")
    made.judge.dispute(status=204)
    made.lead.call("patch", f"releases/{made.release['id']}/", {"sharing": "open"})
    assert made.judge.dispute()["item"]["id"] == item


def test_members_get_the_text_of_the_test_set_and_scores_and_all_is_logged(sealed, write):
    made, found = sealed, sealed.release
    assert made.ali.get(f"/api/v1/projects/{made.slug}/releases/{found['id']}/file/?test=true").status_code == 403
    content = files(made.ali, found, "")
    blind = content["test-input.conllu"]
    assert (
        "test.conllu" not in content
        and made.tested[0] in blind
        and not any(tag in blind for tag in ("DET", "ADJ", "X"))
    )
    predicted = "\n".join(
        "\t".join([*c[:3], "X", *c[4:]]) if len(c := line.split("\t")) > 3 else line for line in blind.split("\n")
    )
    scored = trial(made.ali, found, "evaluate", predicted)["result"]["layers"]["upos"]["measures"]
    printed = made.hakam("evaluate", write("gold.conllu", made.gold), write("mine.conllu", predicted), "--json").stdout
    assert scored == json.loads(printed)["layers"]["upos"]["measures"] and scored["accuracy"]["value"] == 0.5
    failed = trial(made.ali, found, "evaluate", "1\tbroken\n")
    assert failed["state"] == "failed" and "/" not in failed["error"]
    trial(made.ali, found, "verify", status=403)
    export = made.lead.call("post", "exports/", {"format": "conllu"}, 202)
    run_jobs()
    made.lead.get(f"/api/v1/projects/{made.slug}/exports/{export['id']}/file/")
    log = made.judge.call("get", f"releases/{found['id']}/")
    assert [(each["by"], each["how"]) for each in log["downloads"]] == [("lead", "export"), ("lead", "release")]
    assert [each["by"] for each in log["trials"]] == ["ali", "ali"] and "0.50" in made.ali.page(
        f"releases/{found['id']}/"
    )


def test_a_lead_checks_outside_text_verifies_and_counts_tokens(study):
    made = study("sentiment")
    made.load(reviews(range(30)), "--gold")
    found = release(made)
    made.person("ali").call("get", f"releases/{found['id']}/", status=404)
    outside = jsonl(*({"text": each["text"].upper()} for each in reviews(range(30))))
    assert trial(made.lead, found, "leaks", outside, "web.jsonl")["result"]["leaked"] == 3
    assert len(trial(made.lead, found, "fertility", vocab_size=300)["result"]["tokenizers"]) == 2
    assert trial(made.lead, found, "verify")["result"] == {"problems": []}
    (made.project.releases.get().contents / "dev.jsonl").write_text(jsonl({"text": "Boshqa"}))
    assert "dev.jsonl" in str(trial(made.lead, found, "verify")["result"])
    page = made.lead.page(f"releases/{found['id']}/")
    assert "3 of 3" in page and "Normalised spelling" in page

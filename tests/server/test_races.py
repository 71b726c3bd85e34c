"""A lead's or an adjudicator's act at the same moment as a save, through a real server. Either may come first."""

import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

import psycopg
import pytest

from tests.support.files import span
from tests.support.installation import Installation, stack_under_test
from tests.support.services import until

__test__ = bool(stack_under_test())  # PostgreSQL is where writers really overlap

COUNT = 8


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    made = Installation(tmp_path_factory.mktemp("races")).prepared()
    (made.folder / "a.txt").write_text("".join(f"Amir keldimi {number}\n" for number in range(COUNT)))
    (made.folder / "twice.txt").write_text("".join(f"gap {number}\n" for number in range(60)) * 2)
    before = [["user", "add", "lead", "--admin"], *(["user", "add", f"p{number}"] for number in range(COUNT))]
    for slug, template, overlap in (
        ("decided", "ner", 2),
        ("renamed", "ner", 2),
        ("split", "pos", 1),
        ("late", "ner", 1),
        ("locked", "ner", 1),
        ("ranked", "bws", 2),
        ("twice", "ner", 1),
    ):
        before += [
            ["project", "create", slug, "--template", template, "--overlap", str(overlap)],
            ["import", slug, "twice.txt" if slug == "twice" else "a.txt"],
        ]
        before += [["project", "member", slug, f"p{number}", "--role", "annotator"] for number in range(COUNT)]
    made.lead, *made.people = made.annotators("late", ["lead", *(f"p{number}" for number in range(COUNT))], before)
    with made.serving():
        yield made


def at_once(*calls):
    start = Barrier(len(calls))
    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(lambda call: (start.wait(), call())[1], calls))


def save(person, held, revision=0, **answer):
    return partial(person.post, f"assignments/{held['id']}/submit/", json={"revision": revision, "answer": answer})


def take(person, slug):
    return person.post(f"projects/{slug}/next/").json()


def test_an_answer_changes_as_the_adjudicator_rejects_the_only_span(site):
    ali, vali = site.people[:2]
    for _item in range(COUNT):
        save(vali, take(vali, "decided"), entities=[])()
        save(ali, held := take(ali, "decided"), entities=[span(0, 4, "PER")])()
        path = f"projects/decided/disputes/{held['item']['id']}/"
        decision = {"version": site.lead.get(path).json()["version"], "answer": {"entities": []}}
        decided, changed = at_once(
            partial(site.lead.post, f"{path}decide/", json=decision), save(ali, held, 1, entities=[span(0, 4, "LOC")])
        )
        assert changed.ok and decided.status_code in (200, 409)
        history = path.replace("disputes", "items") + "history/"
        [layer] = until(lambda at=history: (found := site.lead.get(at).json())["state"] == "disputed" and found)[
            "layers"
        ]
        assert len(layer["decisions"]) == decided.ok


def test_a_label_is_renamed_as_people_use_it(site):
    saves = [(each, take(each, "renamed")) for each in site.people]
    layer = site.lead.get("projects/renamed/").json()["tasks"][0]["layers"][0]["id"]
    mend = site.lead.post(f"projects/renamed/layers/{layer}/relabel/", json={"label": "PER", "to": "NAME"}).json()

    def revise(person, held):
        revision = 0
        while site.lead.get(f"projects/renamed/mends/{mend['id']}/").json()["affected"] is None:
            reply = save(person, held, revision, entities=[span(0, 4 if revision % 2 else 12, "PER")])()
            assert reply.status_code in (200, 400, 409)
            revision += reply.ok
        return person.get(f"assignments/{held['id']}/").json()["answer"]

    assert '"PER"' not in json.dumps(at_once(*(partial(revise, *each) for each in saves)))


def test_a_word_is_split_as_it_is_tagged(site):
    ali = site.people[0]
    for sentence in site.lead.get("projects/split/sentences/").json()["sentences"]:
        held = take(ali, "split")
        change = {"action": "respell", "word": held["item"]["tokens"][1]["id"], "text": "keldi mi"}
        mended, saved = at_once(
            partial(site.lead.post, f"projects/split/sentences/{sentence['id']}/mend/", json=change),
            save(ali, held, upos=["PROPN", "VERB", "NUM"]),
        )
        assert mended.ok and saved.status_code in (200, 400, 409)
        if saved.ok:
            now = ali.get(f"assignments/{held['id']}/").json()
            tags = [now["answer"]["upos"].get(str(each["id"])) for each in now["item"]["tokens"]]
            assert tags == ["PROPN", "VERB", None, "NUM"]
        else:
            assert save(ali, held, upos=["PROPN", "VERB", "PART", "NUM"])().ok


def test_a_late_save_and_the_next_person_do_not_both_get_the_seat(site):
    late, others = site.people[: COUNT // 2], site.people[COUNT // 2 :]
    held = [take(each, "late") for each in late]
    site.python(
        "from hakam_projects.annotation.models import Assignment\n"
        "Assignment.objects.filter(member__project__slug='late').update(expires_at='2000-01-01T00:00Z')"
    )

    def finish(person):
        done = []
        while (reply := person.post("projects/late/next/")).status_code == 200:
            assert save(person, reply.json(), entities=[])().ok
            done.append(reply.json()["item"]["id"])
        return done

    def come_back(person, own):
        reply = save(person, own, entities=[])()
        assert reply.status_code in (200, 409)
        return [own["item"]["id"]] * reply.ok + finish(person)

    done = at_once(*map(partial, [come_back] * COUNT, late, held), *(partial(finish, each) for each in others))
    assert len(items := [item for own in done for item in own]) == len(set(items)) == COUNT


def test_items_are_added_to_a_study_as_people_judge(site):
    def judge(person):
        given = []
        while (reply := person.post("projects/ranked/next/")).status_code == 200:
            shown = [each["id"] for each in reply.json()["item"]["units"]]
            assert save(person, reply.json(), quality={"best": shown[0], "worst": shown[-1]})().ok
            given.append((shown, shown[0], shown[-1]))
            if len(given) == 1 and person is site.people[0]:
                upload = {"file": ("more.txt", "Yangi\nEng yangi\n")}
                added = site.lead.post("projects/ranked/imports/", files=upload).json()["id"]
                until(lambda at=added: site.lead.get(f"projects/ranked/imports/{at}/").json()["state"] == "done")
        return given

    given = [each for own in at_once(*(partial(judge, each) for each in site.people)) for each in own]
    site.run("export", "ranked", "--output", "judged.jsonl")
    rows = map(json.loads, (site.folder / "judged.jsonl").read_text().splitlines())
    assert sorted((each["items"], each["quality"]["best"], each["quality"]["worst"]) for each in rows) == sorted(given)
    assert any("Yangi" in shown for shown, _best, _worst in given)


def test_a_doubled_corpus_is_released_as_people_annotate_it(site):
    def annotate(person, most):
        for _item in range(most):
            if (reply := person.post("projects/twice/next/")).status_code == 200:
                assert save(person, reply.json(), entities=[])().ok

    def release(name):
        made = site.lead.post("projects/twice/releases/", json={"name": name, "formats": ["jsonl"]}).json()
        path = f"projects/twice/releases/{made['id']}/"
        until(lambda: site.lead.get(path).json()["release"]["state"] != "running")
        assert site.lead.get(path).json()["release"]["error"] == ""
        archive = zipfile.ZipFile(io.BytesIO(site.lead.get(f"{path}file/?test=true").content))
        sides = ("train", "dev", "test")
        return [(json.loads(row)["text"], side) for side in sides for row in archive.read(f"{side}.jsonl").splitlines()]

    at_once(*(partial(annotate, each, 5) for each in site.people))
    first, *_rest = at_once(partial(release, "v1"), *(partial(annotate, each, 120) for each in site.people))
    second = release("v2")
    assert len(second) == 120 and len({*first, *second}) == 60


def test_a_locked_item_holds_nobody_up_and_is_not_forgotten(site):
    ali, order = site.people[0], []

    def answer():
        held = take(ali, "locked")
        order.append(int(held["item"]["text"].split()[-1]))
        save(ali, held, entities=[])()

    with psycopg.connect(site.environment["DATABASE_URL"]) as other:
        other.execute(
            """SELECT 1 FROM annotation_item i JOIN projects_task t ON t.id = i.task_id
               JOIN projects_project p ON p.id = t.project_id WHERE p.slug = 'locked'
               ORDER BY i.position LIMIT 1 FOR NO KEY UPDATE OF i"""
        )
        answer()
        answer()
    for _item in range(COUNT - 2):
        answer()
    assert order == [1, 2, 3, 0, 4, 5, 6, 7]

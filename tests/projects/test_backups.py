import json
import re
import zipfile
from io import BytesIO

import pytest
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from hakam_projects.accounts.models import User
from hakam_projects.administration.backups import tables
from hakam_projects.annotation.models import Standing
from hakam_projects.database import query
from hakam_projects.exchange.models import Import
from hakam_projects.jobs.models import Job
from hakam_projects.projects.models import Project
from tests.projects.best_worst import ids, judge, scores, things
from tests.projects.conftest import Person, Study, run_jobs
from tests.projects.furniture import furnished
from tests.projects.releasing import files, release, reviews, sides
from tests.support.files import tagged

SENTENCES = ["Bir/{} kun/NOUN", "bir/{} olma/NOUN", "бир/{} ot/{}", "BIR/{} yil/NOUN"]


def everything():
    return {label: list(tables.read(table._base_manager.all())) for label, table in tables.every().items()}


def empty():
    for table in tables.every().values():
        query(f"DELETE FROM {table._meta.db_table}", [])
    connection.check_constraints()


def count_from(last):
    for table in filter(tables.counts_itself, tables.every().values()):
        tables.count_from(table, last)


def rewritten(path, change):
    """A well-formed ZIP with other contents."""
    with zipfile.ZipFile(BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w") as new:
        members = {name: old.read(name) for name in old.namelist()}
        manifest = json.loads(members["manifest.json"])
        change(manifest, members)
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            new.writestr(name, content)


@pytest.fixture
def archive(tmp_path):
    return tmp_path / "all.zip"


@pytest.fixture
def adjudicated(study):
    """One item decided, one settled by its pattern, one half settled and two open."""
    made = study("pos")
    made.set("language=uz")
    made.work(
        a=tagged(*(each.format("NUM", "NOUN") for each in SENTENCES), "ikki/NUM", "ha/INTJ"),
        b=tagged(*(each.format("DET", "VERB") for each in SENTENCES), "ikki/DET", "ha/INTJ"),
    )
    first = made.lead.dispute()
    path = f"patterns/{first['points'][0]['pattern']}/"
    made.lead.decide(first, {"upos": ["DET", "NOUN"]}, reason="An article here.")
    lines = made.lead.call("get", path)["points"]
    made.lead.call("post", path, {"side": "DET", "points": [each["id"] for each in lines[:2]]}, 201)
    run_jobs()
    return made


def moved(made, archive, *options):
    made.hakam("backup", archive, "--project", made.slug)
    made.hakam("restore", archive, "--as", "copy", *options)
    copy = Study.__new__(Study)
    vars(copy).update(vars(made), slug="copy", lead=Person("lead", "copy"))
    run_jobs()
    return copy


def test_every_row_and_file_comes_back(study, hakam, archive, settings):
    made, annotator, values = furnished(study)
    (released := settings.MEDIA_ROOT / "releases" / ("a" * 32) / "train.conll").parent.mkdir(parents=True)
    released.write_text("Bir O")
    before, upload = everything(), Import.objects.get(pk=values["import_id"]).folder / "0"
    hakam("backup", archive)
    assert archive.stat().st_mode & 0o777 == 0o600
    empty()
    upload.unlink()
    released.unlink()
    hakam("restore", archive)
    after = everything()
    after["audit.record"].pop()  # the restore itself
    assert after == before and upload.read_text() == "Uch." and released.read_text() == "Bir O"
    released.unlink()
    annotator.call("post", "guidelines/acknowledge/", status=204)
    annotator.answer({"sentiment": "negative"})  # with the same token, and new ids
    assert made.status("annotations") == (3,)


def test_a_target_in_use_is_refused_and_left_alone(study, hakam, archive):
    study("sentiment", ["Bir."])
    hakam("backup", archive)
    before = everything()
    assert "only into an empty one" in hakam("restore", archive, status=2).stderr
    assert everything() == before


@pytest.mark.parametrize(
    "change, cause",
    [
        (lambda manifest, members: manifest.update(format=2), "A newer Hakam"),
        (lambda manifest, members: manifest["migrations"].append(["jobs", "9999_later"]), "A newer Hakam"),
        (lambda manifest, members: members.pop("tables/projects.sentence.jsonl"), "damaged"),
        (lambda manifest, members: members.update({"tables/projects.sentence.jsonl": b""}), "damaged"),
        (lambda manifest, members: members.update({"tables/projects.sentence.jsonl": b"[1]\n"}), "damaged"),
        (lambda manifest, members: manifest["tables"].pop("projects.sentence"), "other tables"),
        (lambda manifest, members: manifest["tables"]["jobs.job"]["columns"].reverse(), "other columns"),
        (lambda manifest, members: (manifest["files"].append("../x"), members.update({"files/../x": b""})), "damaged"),
    ],
)
def test_a_faulty_archive_changes_nothing(study, hakam, archive, change, cause):
    study("sentiment", ["Bir."])
    hakam("backup", archive)
    empty()
    rewritten(archive, change)
    assert cause in hakam("restore", archive, status=2).stderr
    assert not any(everything().values())


def test_damage_anywhere_is_refused_or_does_not_matter(study, hakam, archive):
    from hakam_corpus.errors import InputError
    from hakam_projects.administration.backups import archives

    def contents():
        with archives.opened(archive) as opened:
            return [list(opened.rows(table)) for table in tables.every().values()]

    study("sentiment", ["Bir."])
    hakam("backup", archive)
    whole, right = archive.read_bytes(), contents()

    @given(st.integers(0, len(whole) - 1), st.integers(0, 255), st.booleans())
    def check(at, byte, cut):
        archive.write_bytes(whole[:at] if cut else whole[:at] + bytes([byte]) + whole[at + 1 :])
        try:
            assert contents() == right
        except InputError as error:
            assert "damaged" in str(error)

    check()


def test_a_folder_keeps_the_latest_archives_and_nothing_else_is_removed(db, hakam, write, tmp_path):
    others = [write(name, "") for name in ("hakam-notes.zip", "project-a-20200101-000000.zip")]
    oldest, older = (write(f"hakam-2020010{day}-000000.zip", "") for day in (1, 2))
    hakam("backup", tmp_path, "--keep", 2)
    assert not oldest.exists() and all(each.exists() for each in (*others, older))
    assert "No such file" in hakam("backup", tmp_path / "absent" / "a.zip", status=2).stderr


def test_a_moved_project_has_the_same_gold_agreement_and_history(adjudicated, archive):
    def seen(made):
        items = made.project.tasks.get().items.order_by("position")
        history = [made.lead.call("get", f"items/{item.pk}/history/") for item in items]
        exports = [made.export("conllu", *whose) for whose in ([], ["--annotator", "a"], ["--annotator", "b"])]
        found = json.dumps([exports, history, made.agreement()["upos"]["measures"], made.status()])
        return re.sub(r'"(id|batch)": \d+', "", found)

    right = seen(adjudicated)
    copy = moved(adjudicated, archive, "--same-accounts")
    assert "An article here." in right and seen(copy) == right == seen(adjudicated)
    assert copy.lead.call("get", "disputes/")["points"] == adjudicated.lead.call("get", "disputes/")["points"] == 3


def test_precedent_half_settled_items_and_batches_follow_a_moved_project(adjudicated, archive):
    copy = moved(adjudicated, archive, "--same-accounts")
    half = copy.lead.dispute()
    assert [[o["side"] for o in point["options"] if o["earlier"]] for point in half["points"]] == [["DET"], []]
    path = f"patterns/{half['points'][0]['pattern']}/"
    assert copy.lead.call("get", f"{path}precedent/")["sides"] == [{"side": "DET", "count": 3}]
    batch = copy.project.members.get(name="lead").batches.get()
    assert f"batches/{batch.pk}/undo" in copy.lead.page(path)
    copy.lead.call("post", f"batches/{batch.pk}/undo/")
    assert copy.status("gold") == (2,) and adjudicated.status("gold") == (3,)


def test_a_moved_project_keeps_its_releases_and_their_sides(study, archive):
    made = study("sentiment")
    made.load(reviews(range(40)), "--gold")
    first = release(made, sharing="sealed")
    copy = moved(made, archive, "--same-accounts")
    [carried] = copy.lead.call("get", "releases/")
    assert files(copy.lead, carried) == files(made.lead, first)
    assert sides(copy, release(copy, "v2", seed=9)) == sides(made, first)
    assert copy.project.tasks.get().items.filter(sealed=True).count() == 4
    assert copy.project.releases.get(name="v1").folder != made.project.releases.get().folder


def test_a_moved_study_goes_on_with_the_same_tuples_and_scores(study, archive):
    made = study("bws", things(*range(8)))
    judge(made.person("ali"), 10)
    before = scores(made)["items"]
    copy = moved(made, archive, "--same-accounts")
    assert scores(copy)["items"] == before and len(before) == 8
    rest = [[sorted(ids(each)) for each in judge(Person("ali", own.slug))] for own in (made, copy)]
    assert rest[0] and sorted(rest[0]) == sorted(rest[1])


def test_no_old_id_is_left_anywhere_in_a_moved_project(study, request, archive):
    """It finds any column that holds ids and is missing from `references.py`."""
    count_from(7_700_000)
    request.getfixturevalue("adjudicated")
    judge(study("bws", things(*range(6))).person("ali"))
    run_jobs()
    made, _annotator, values = furnished(study)
    made.lead.call("put", "guidelines/", {"text": f"![a](image:{values['image_id']})"})
    made.project.guidelines.update(notes={str(values["layer_id"]): {"positive": {"definition": "Glad."}}})
    made.project.tasks.update(shows=[values["layer_id"]])
    Standing.objects.update(checks_after=values["assignment_id"])
    for project in Project.objects.all():
        made.hakam("backup", archive.with_name(f"{project.slug}.project"), "--project", project.slug)
    assert re.search(r"\b7700\d{3}\b", str(everything()["adjudication.gold"]))
    empty()
    count_from(8_800_000)
    for each in archive.parent.glob("*.project"):
        made.hakam("restore", each)
    run_jobs()
    assert [label for label, rows in everything().items() if re.search(r"\b7700\d{3}\b", str(rows))] == []
    assert Standing.objects.filter(checks_after__gt=8_800_000).exists()


def test_every_table_belongs_to_a_project_or_is_known_not_to():
    outside = set(tables.every()) - set(tables.paths_to_project())
    assert outside == {"accounts.user", "accounts.token", "accounts.identity", "jobs.job"}


def test_a_namesake_gets_nothing_of_a_moved_project_until_it_is_given(study, hakam, archive):
    other = study("sentiment", ["SECRET of another project."])
    made = study("sentiment", ["Bir."])
    made.person("ali").answer({"sentiment": "positive"})
    User.objects.update(email="SECRET@example.org", password="SECRET")
    moved(made, archive)
    with zipfile.ZipFile(archive) as zipped:
        assert not any(b"SECRET" in zipped.read(name) for name in zipped.namelist())
    ali = Person("ali", "copy")
    ali.call("get", "assignments/", status=404)
    hakam("project", "member", "copy", "ali", "--role", "annotator")
    assert len(ali.call("get", "assignments/")) == 1
    assert "already a project" in hakam("restore", archive, "--as", other.slug, status=2).stderr
    assert "slug" in hakam("restore", archive, "--as", "a b", status=2).stderr


def test_an_import_that_was_under_way_arrives_as_failed_with_its_own_file(study, archive):
    made = study("sentiment")
    upload = {"file": made.write("a.txt", "Bir.").open()}
    made.lead.post(f"/api/v1/projects/{made.slug}/imports/", upload, format="multipart")
    made.hakam("backup", archive, "--project", made.slug)
    run_jobs()
    made.hakam("restore", archive, "--as", "copy", "--same-accounts")
    theirs = Import.objects.get(member__project__slug="copy")
    assert "before this job had finished" in theirs.problem
    Job.objects.filter(pk=theirs.job_id).update(state="queued")
    run_jobs()
    assert Project.objects.get(slug="copy").sentences.count() == made.project.sentences.count() == 1

"""Every kind of job. Each runs in a process of its own, so that its time and peak memory are its alone."""

import time
from collections.abc import Iterator
from typing import Any

from benchmarks.commands import TARGETS_FROM
from benchmarks.department import Department
from benchmarks.results import Row

FOLLOWERS = ("refresh", "progress", "agreement", "indexing", "corpus check", "analyses", "ranking")


def _run(department: Department, job: int, kind: str, what: str) -> Row:
    (seconds, silence), timing = department.inside("run", job)
    note = f"{silence:.1f} s at most without progress" if seconds > 2 else ""
    return Row(f"Job `{kind}`: {what}", seconds, "s", megabytes=timing.megabytes, note=note)


def asked(department: Department, kind: str, what: str) -> Row:
    [*_earlier, job] = (key for key, own, _subject in department.inside("waiting")[0] if own == kind)
    return _run(department, job, kind, what)


def started(department: Department, kind: str, subject: int, what: str) -> Row:
    return _run(department, department.inside("enqueue", kind, subject)[0], kind, what)


def forget_followers(department: Department) -> None:
    """Those that follow any change have been timed once, and would only make the run longer."""
    department.inside("forget", [key for key, kind, _subject in department.inside("waiting")[0] if kind in FOLLOWERS])


def transfers(department: Department) -> Iterator[Row]:
    """Through the API and the real worker, from the first byte sent to the last received."""
    lead, given, scale = department.api("lead"), department.folder / "first.conll", department.size / TARGETS_FROM
    forget_followers(department)
    with department.serving(worker=True):
        begun = time.perf_counter()
        job = lead.call("POST", "projects/new/imports/", {"file": given}).json()
        lead.finished(f"projects/new/imports/{job['id']}/")
        seconds = time.perf_counter() - begun
        yield Row("Job `import`: NER as text, with the upload", seconds, "s", 10 * scale if scale >= 1 else None)
        time.sleep(1)  # so that the jobs which follow an import are under way, as they would be for a lead
        begun = time.perf_counter()
        job = lead.call("POST", "projects/gold/exports/", {"format": "conll2003"}).json()
        lead.finished(f"projects/gold/exports/{job['id']}/")
        written = lead.call("GET", f"projects/gold/exports/{job['id']}/file/").body
        seconds = time.perf_counter() - begun
        work = "Job `export`: NER with the download, straight after an import"
        yield Row(work, seconds, "s", 2.75 * scale if scale >= 1 else None)
        if written != given.read_bytes():
            raise SystemExit("the download differs from what was imported")
        del written
        department.exported = {"slug": "gold", "export_id": job["id"]}
        department.idle()


def following(department: Department) -> Iterator[Row]:
    """Those that follow an import or an answer. The pages need their results."""
    ids = department.inside("projects")[0]
    for slug, what, *kinds in (
        ("names", "NER, 95% done", "refresh", "progress", "agreement", "indexing", "corpus check"),
        ("parsing", "a tenth as treebank", "agreement", "indexing"),
        ("chains", "a tenth as coreference", "agreement", "indexing"),
    ):
        for kind in kinds:
            yield started(department, kind, ids[slug], what)
    forget_followers(department)


def asked_for(department: Department) -> Iterator[Row]:
    """Those that a lead starts. The ones that change much run on the treebank, which has a tenth of the size."""
    lead, ids, at = department.api("lead"), department.inside("projects")[0], department.folder.joinpath
    names, parsing = (department.inside("values", slug)[0] for slug in ("names", "parsing"))
    ner, treebank = "NER, 95% done", "a tenth as treebank"

    def post(path: str, body: Any = None) -> Any:
        return lead.call("POST", f"projects/{path}", body or {}).json()

    with department.serving(worker=False):
        post("study/imports/", {"file": at("judgments.csv")})
        yield asked(department, "judgments", "a hundredth")
        yield started(department, "ranking", ids["study"], "a hundredth")
        lead.get("projects/parsing/agreement/?annotator=first&annotator=second")
        yield asked(department, "selection", treebank)
        post(f"names/layers/{names['layer_id']}/consistency/")
        yield asked(department, "consistency", ner)
        post(f"parsing/tasks/{parsing['task_id']}/screening/")
        yield asked(department, "screening", treebank)
        release = post("names/releases/", {"name": "v1", "formats": ["conll2003"]})
        yield asked(department, "release", ner)
        post(f"names/releases/{release['id']}/trials/", {"kind": "verify", "file": at("items.txt")})
        yield asked(department, "trial", "verifying that release")
        post(f"parsing/layers/{parsing['layer_id']}/relabel/", {"label": "NUM", "to": "NUMERAL"})
        yield asked(department, "relabel", treebank)
        yield started(department, "refresh", ids["parsing"], "after that relabelling")
        post(f"parsing/layers/{parsing['layer_id']}/resend/", {"labels": ["INTJ"]})
        yield asked(department, "resending", treebank)
        lead.call("PATCH", f"projects/parsing/tasks/{parsing['task_id']}/", {"suggestions": "frequent"})
        yield started(department, "analyses", ids["parsing"], treebank)
        yield started(department, "refresh", ids["parsing"], "after a change of settings")
        yield started(department, "indexing", ids["parsing"], "after those changes")
        yield started(department, "own work", names["member_id"], ner)
        yield started(department, "stalling", names["task_id"], ner)
        lead.call("DELETE", "projects/restored/?confirm=restored")
        yield asked(department, "removal", treebank)
    forget_followers(department)

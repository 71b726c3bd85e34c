"""Import and export: whole commands with their start-up, and whole jobs through the API."""

import filecmp
import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import conllu

from benchmarks import corpora
from tests.support.installation import Installation


def _command(hakam: Installation, *arguments: object) -> tuple[float, float]:
    """Seconds and peak megabytes. A child's peak is never below this process's, so keep this one small."""
    started = time.perf_counter()
    child = subprocess.Popen(
        [*hakam.command, *map(str, arguments)],
        env=hakam.environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _pid, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    if status:
        raise SystemExit(f"hakam {arguments} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def measure(hakam: Installation, size: int) -> Iterator[tuple[str, str, str]]:
    """Rows of work, result and ratio. It leaves the project `halfway` with one of its two answers to each item."""
    folder: Path = hakam.folder
    first = corpora.write_columns(folder / "first.conll", size)
    second = corpora.write_columns(folder / "second.conll", size, slips=0.05)
    treebank = corpora.write_conllu(folder / "treebank.conllu", size)
    started = time.perf_counter()
    with treebank.open(encoding="utf-8") as file:
        for _sentence in conllu.parse_incr(file):
            pass
    parse = time.perf_counter() - started
    yield "Yardstick: `conllu` parses the treebank", f"{parse:.2f} s", ""
    yield from _converting(hakam, treebank)
    for slug, template in (
        ("names", "ner"),
        ("tags", "pos"),
        ("trees", "treebank"),
        ("halfway", "ner"),
        ("double", "ner"),
        ("twice", "pos"),
        ("uploaded", "ner"),
    ):
        hakam.run("project", "create", slug, "--template", template)
    hakam.run("import", "double", first, "--annotator", "first")
    hakam.run("import", "twice", treebank, "--annotator", "first")
    hakam.run("import", "twice", corpora.write_conllu(folder / "slips.conllu", size, 0.05), "--annotator", "second")
    table = folder / "small.csv"
    table.write_text("item,a,b\n" + "".join(f"{n},{n % 3},{n % 9 % 4}\n" for n in range(200)))
    work = {
        "Import NER as gold": ("import", "names", first, "--gold"),
        "Import the treebank as gold, one layer": ("import", "tags", treebank, "--gold"),
        "Import the treebank as gold, five layers": ("import", "trees", treebank, "--gold"),
        "Import NER as one annotator": ("import", "halfway", first, "--annotator", "first"),
        "Import a second annotator, with matching and consensus": ("import", "double", second, "--annotator", "second"),
        "Refresh all agreement figures on those two": ("project", "agreement", "double"),
        "The same for two annotators' POS tags": ("project", "agreement", "twice"),
        "`agree` on the two NER files": ("agree", first, second),
        "`agree` on a table of 200 items": ("agree", table),
        "Export NER as CoNLL-2003": ("export", "names", "--output", folder / "out.conll"),
        "Export NER as JSON Lines": ("export", "names", "--output", folder / "out.jsonl"),
        "Export the treebank as CoNLL-U, one layer": ("export", "tags", "--output", folder / "out.conllu"),
        "Export the treebank as CoNLL-U, five layers": ("export", "trees", "--output", folder / "trees.conllu"),
    }
    for title, arguments in work.items():
        seconds, megabytes = _command(hakam, *arguments)
        yield title, f"{seconds:.2f} s, {megabytes:.0f} MB", f"{seconds / parse:.2f} of the parse"
    for given, written in ((first, "out.conll"), (treebank, "out.conllu"), (treebank, "trees.conllu")):
        if not filecmp.cmp(given, folder / written, shallow=False):
            raise SystemExit(f"{written} differs from what was imported")
    for title, seconds in _jobs(hakam, first):
        yield title, f"{seconds:.2f} s", f"{seconds / parse:.2f} of the parse"


def _converting(hakam: Installation, treebank: Path) -> Iterator[tuple[str, str, str]]:
    written = hakam.folder / "converted.conllu"
    started = time.perf_counter()
    with treebank.open(encoding="utf-8") as file, written.open("w", encoding="utf-8") as out:
        out.writelines(sentence.serialize() for sentence in conllu.parse_incr(file))
    peer = time.perf_counter() - started
    yield "Yardstick: `conllu` parses and serialises it", f"{peer:.2f} s", ""
    written.unlink()
    seconds, megabytes = _command(hakam, "convert", treebank, written)
    if not filecmp.cmp(written, treebank, shallow=False):
        raise SystemExit("the converted treebank differs from its source")
    yield "Convert CoNLL-U to CoNLL-U", f"{seconds:.2f} s, {megabytes:.0f} MB", f"{peer / seconds:.1f} times as fast"


def _jobs(hakam: Installation, path: Path) -> Iterator[tuple[str, float]]:
    hakam.run("user", "add", "lead", "--admin")
    api = hakam.api("lead")
    with hakam.serving():
        while api.get("projects/double/agreement/").json()["refreshing"] or hakam.python(_UNFINISHED).strip() != "0":
            time.sleep(1)
        started = time.perf_counter()
        with path.open("rb") as file:
            job = api.post("projects/uploaded/imports/", data={"mode": "gold"}, files={"file": file}).json()
        api.finished(f"projects/uploaded/imports/{job['id']}/")
        yield "Import NER through the API: upload and job", time.perf_counter() - started
        while api.get("projects/uploaded/agreement/").json()["refreshing"]:
            time.sleep(0.2)
        started = time.perf_counter()
        job = api.post("projects/uploaded/exports/", json={"format": "conll2003"}).json()
        api.finished(f"projects/uploaded/exports/{job['id']}/")
        written = api.get(f"projects/uploaded/exports/{job['id']}/file/").content
        yield "Export NER through the API: job and download", time.perf_counter() - started
        if written != path.read_bytes():
            raise SystemExit("the download differs from what was uploaded")


_UNFINISHED = "from hakam_projects.jobs.models import Job; print(Job.objects.exclude(state='done').count())"

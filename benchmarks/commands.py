"""Commands, each timed whole with its start-up. The imports among them fill the projects that the rest measures."""

import filecmp
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from benchmarks import corpora
from benchmarks.department import ROOT, Client, Department, timed
from benchmarks.results import Row
from hakam.cli import main
from tests.support.installation import Installation
from tests.support.services import Process, until

DONE = 0.95  # of a project, for its second annotator
TARGETS_FROM = 100_000  # sentences; below that, a command's time is mostly its start-up
_PARSE = "import conllu, sys; all(conllu.parse_incr(open(sys.argv[1], encoding='utf-8')))"
_STUDY = """
import sys
from pathlib import Path
from typing import Any
from benchmarks.bestworst import NOISE, simulated, write_study
write_study(simulated(int(sys.argv[1]), NOISE["medium"], 1)[1], Path(sys.argv[2]), Path(sys.argv[3]))
"""


def names(group: click.Group = main, before: str = "") -> Iterator[str]:
    for name, each in group.commands.items():
        if not each.hidden:
            yield from names(each, f"{before}{name} ") if isinstance(each, click.Group) else [before + name]


def _row(department: Department, work: str, *arguments: object, target: float = 0, streams: bool = False) -> Row:
    seconds, megabytes, _output = timed(department.hakam, *arguments)
    aimed = target if target and department.size >= TARGETS_FROM else None
    return Row(work, seconds, "s", aimed, megabytes, streams=streams)


def _same(written: Path, given: Path) -> None:
    if not filecmp.cmp(written, given, shallow=False):
        raise SystemExit(f"{written.name} differs from {given.name}, which was imported")
    written.unlink()


def tenth(size: int) -> int:
    """The size of the doubly annotated treebank and coreference projects."""
    return max(size // 10, 1000)


def write_files(department: Department) -> None:
    size, at = department.size, department.folder.joinpath
    corpora.write(size, {at("first.conll"): (0, 1), at("second.conll"): (0.2, DONE), at("gold.conllu"): (0, 1)})
    pairs = {"first": (0, 1), "second": (0.03, DONE)}
    corpora.write(tenth(size), {at(who + end): own for who, own in pairs.items() for end in (".conllu", ".conll2012")})
    items = max(size // 100, 100)
    timed(department.hakam, "-c", _STUDY, items, at("items.txt"), at("judgments.csv"), command=(sys.executable,))


def fill(department: Department) -> Iterator[Row]:
    hakam, size, at = department.hakam, department.size, department.folder.joinpath
    templates = {"new": "ner", "names": "ner", "gold": "ner", "trees": "treebank", "parsing": "treebank"}
    for slug, template in (templates | {"chains": "coreference", "study": "bws"}).items():
        # At the smallest size, there must still be seats for all the answers that are timed.
        overlap = ["--overlap", max(2, 20_000 // size)] * (slug == "new")
        hakam.run("project", "create", slug, "--template", template, "--language", "uz", *overlap)
    parse = timed(hakam, "-c", _PARSE, at("gold.conllu"), command=(sys.executable,)).seconds
    yield Row("Yardstick: `conllu` parses the treebank", parse, "s")
    scale = size / TARGETS_FROM
    for work, slug, file, target, *how in (
        ("NER as gold", "gold", "first.conll", min(parse, 10 * scale), "--gold"),
        ("NER as one annotator", "names", "first.conll", min(parse, 10 * scale), "--annotator", "first"),
        ("NER as a second annotator, with consensus", "names", "second.conll", parse, "--annotator", "second"),
        ("a treebank as gold, five layers", "trees", "gold.conllu", parse, "--gold"),
        ("a tenth as treebank, one annotator", "parsing", "first.conllu", 0, "--annotator", "first"),
        ("a tenth as treebank, a second annotator", "parsing", "second.conllu", 0, "--annotator", "second"),
        ("a tenth as coreference, one annotator", "chains", "first.conll2012", 0, "--annotator", "first"),
        ("a tenth as coreference, a second annotator", "chains", "second.conll2012", 0, "--annotator", "second"),
        ("a hundredth as best-worst items", "study", "items.txt", 0),
    ):
        if target:
            department.inside("vacuum")
        yield _row(department, f"`import` {work}", "import", slug, at(file), *how, target=target, streams=bool(target))
    department.inside("vacuum")
    for work, slug, output, given in (
        ("NER as CoNLL-2003", "gold", "out.conll", "first.conll"),
        ("NER as JSON Lines", "gold", "out.jsonl", ""),
        ("a treebank as CoNLL-U, five layers", "trees", "out.conllu", "gold.conllu"),
    ):
        # doccano took 27.5 s for 100,000 sentences of NER, and has no treebanks.
        target = 2.75 * scale * (slug == "gold")
        yield _row(department, f"`export` {work}", "export", slug, "-o", at(output), target=target, streams=True)
        _same(at(output), at(given)) if given else at(output).unlink()


def _each(department: Department, *commands: tuple[Any, ...]) -> Iterator[Row]:
    for work, *arguments in commands:
        small = ", a tenth" * bool({"parsing", "chains", "restored"}.intersection(arguments))
        yield _row(department, f"`{work}`{small}", *work.split(), *arguments)


def on_projects(department: Department) -> Iterator[Row]:
    at = department.folder.joinpath
    yield from _each(
        department,
        ("project list",),
        ("project status", "names"),
        ("project agreement", "parsing"),
        ("project team", "names"),
        ("project pilot", "names"),
        ("project screen", "parsing"),
        ("project check", "parsing"),
        ("project invite", "names", "--role", "annotator"),
        ("project member", "trees", "student1", "--role", "annotator"),
        ("project set", "names", "show_names=yes"),
        ("user token", "student1"),
        ("disputes", "names"),
        ("decisions", "names", "--output", at("decisions.csv")),
        ("search", "names", "ta"),
        ("consistency", "chains"),
        ("upgrade",),
        ("backup", at("backup.zip"), "--project", "parsing"),
        ("restore", at("backup.zip"), "--as", "restored"),
    )


def changing(department: Department) -> Iterator[Row]:
    """These come last, so that nothing else meets what they leave."""
    (people := department.folder / "class.txt").write_text("".join(f"new{n}@example.org\n" for n in range(30)))
    yield from _each(
        department,
        ("project create", "another", "--template", "ner"),
        ("project class", "names", people),
        ("project standing", "names", "student1", "quota", 100),
        ("project release", "chains", "v1", "--format", "conll2012", "--allow-loss"),
        ("project resend", "parsing", "upos", "SYM"),
        ("mend label", "parsing", "upos", "ADP", "--to", "POSTP"),
        ("mend text", "parsing", "500", "respell", 1, "Xiva"),
        ("user add", "newcomer"),
        ("user link", "newcomer"),
        ("user change", "newcomer", "promote"),
        ("user connect", "newcomer", "newcomer"),
        ("user anonymise", "student2", "--yes"),
        ("demo",),
    )


def on_files(department: Department) -> Iterator[Row]:
    at = department.folder.joinpath
    yield _row(department, "`convert` a treebank", "convert", at("gold.conllu"), at("out.conllu"), streams=True)
    _same(at("out.conllu"), at("gold.conllu"))
    slipped = corpora.file(at("slipped.conllu"), tenth(department.size), 0.03)
    for work, *arguments in (
        ("agree", at("first.conllu"), slipped),
        ("evaluate", at("first.conllu"), slipped),
        ("consensus", at("first.conllu"), slipped, "--layers", "upos", "--output", at("consensus.csv")),
        ("check", at("first.conllu")),
        ("split", at("first.conllu"), "--output", at("split")),
        ("verify", at("split")),
        ("leaks", at("split", "train.conllu"), at("split", "test.conllu")),
        ("fertility", at("split")),
    ):
        yield _row(department, f"`{work}`, a tenth as treebank", work, *arguments)
    yield _row(department, "`bws tuples`, a hundredth", "bws", "tuples", at("items.txt"), "--output", at("tuples.csv"))
    yield _row(department, "`bws score`, a hundredth", "bws", "score", at("judgments.csv"), "--output", at("scores"))


def _first_page(hakam: Installation) -> float:
    def answers() -> bool:
        with suppress(OSError):
            return Client(hakam.port, {}).send("GET", "/sign-in/").status == 200
        return False

    environment = {name: value for name, value in hakam.environment.items() if name != "DJANGO_SETTINGS_MODULE"}
    started = time.perf_counter()
    with Process([ROOT / "run", "serve", "--port", hakam.port], hakam.folder / "run.log", env=environment):
        until(answers, pause=0.02)
        return time.perf_counter() - started


def starting(department: Department) -> Iterator[Row]:
    subprocess.run([ROOT / "run", "--version"], check=True, capture_output=True)  # it may have to install first
    helping = statistics.median(timed(department.hakam, "--help").seconds for _ in range(5))
    yield Row("`hakam --help`", 1000 * helping, "ms", 200)
    restarting = statistics.median(_first_page(department.hakam) for _ in range(3))
    yield Row("A restart of `./run`, to its first page", 1000 * restarting, "ms", 2000)
    first = _first_page(Installation(department.folder / "empty", {}))
    yield Row("The first start of `./run`, from no database to its first page", 1000 * first, "ms", 5000)

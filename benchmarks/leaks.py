"""The leak check beside a Python set of window strings, and `hakam split`: `python -m benchmarks.leaks`.

Each measurement is a process of its own that reads files, so its time includes starting and its memory is its peak.
"""

import csv
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
import numpy as np

from benchmarks import corpora

SYLLABLES = {
    "Latin": corpora.SYLLABLES,
    "Cyrillic": ["та", "лар", "ў", "қи", "нинг", "да", "ш", "бо", "ға", "ми", "ри", "ку", "е", "тош", "зи", "ман"],
}
PLANTED = 100  # one test sentence in so many is a training sentence in capitals, and one more has a word added

# It only lowers the case and splits at spaces, so it does less than Hakam and misses other spellings.
_SET_OF_STRINGS = """
import json, sys
def windows(line):
    words = line.lower().split()
    return [" ".join(words[at : at + 8]) for at in range(max(1, len(words) - 7))]
seen = set()
for line in open(sys.argv[1], encoding="utf-8"):
    seen.update(windows(line))
print(json.dumps({"leaked": sum(not seen.isdisjoint(windows(line)) for line in open(sys.argv[2], encoding="utf-8"))}))
sys.stdout.flush()
import os; os._exit(0)  # freeing the set is not part of the check
"""


class Run(NamedTuple):
    seconds: float  # of the processor
    megabytes: int
    output: str


def _run(*arguments: object) -> Run:
    with subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _pid, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1) or not output:
        raise SystemExit(f"Failed: {arguments}")
    return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024, output)


def sentences(script: str, seed: int) -> Iterator[str]:
    """Without end: 6 to 24 words from a Zipf vocabulary, with a capital and a full stop."""
    dice = np.random.default_rng(0)
    words = np.array(["".join(dice.choice(SYLLABLES[script], dice.integers(1, 6))) for _ in range(100_000)], object)
    weights = np.cumsum(1 / np.arange(1, len(words) + 1))
    dice = np.random.default_rng(seed)
    while True:
        sizes = dice.integers(6, 25, 10_000)
        drawn = iter(words[weights.searchsorted(dice.random(sizes.sum()) * weights[-1])].tolist())
        yield from (" ".join(islice(drawn, size)).capitalize() + "." for size in sizes.tolist())


def _leaks(folder: Path, script: str, words: int, held_out: float) -> str:
    train, test, count = folder / "train.txt", folder / "test.txt", words // 15
    with train.open("w", encoding="utf-8") as out:
        out.writelines(text + "\n" for text in islice(sentences(script, 1), count))
    with test.open("w", encoding="utf-8") as out, train.open(encoding="utf-8") as known:
        copies = islice(known, 0, None, max(1, int(PLANTED / held_out)))
        for at, text in enumerate(islice(sentences(script, 2), int(count * held_out))):
            if at % PLANTED == 0:
                copy = next(copies)
            out.write({0: copy.upper(), 1: f"{text.split()[0]} {copy}"}.get(at % PLANTED, text + "\n"))
    peer, own = _run("-c", _SET_OF_STRINGS, train, test), _run("-m", "hakam", "leaks", train, test, "--json")
    found = [json.loads(each.output)["leaked"] for each in (peer, own)]
    if found[1] < found[0]:
        raise SystemExit(f"Hakam found {found[1]} leaks, and the set {found[0]}.")
    cells = [f"{run.seconds:.2f} s, {run.megabytes} MB, {n} leaks" for run, n in zip((peer, own), found, strict=True)]
    return f"| {script} | {' | '.join(cells)} | {peer.seconds / own.seconds:.1f} times |"


def _corpus(path: Path, count: int) -> Path:
    """One sentence in fifty is there twice."""
    if path.suffix in (".conllu", ".conll"):
        return corpora.file(path, count)
    with path.open("w", encoding="utf-8", newline="") as out:
        table, last = csv.writer(out), ""
        if path.suffix == ".csv":
            table.writerow(["id", "text", "label"])
        for at, new in enumerate(islice(sentences("Latin", 3), count)):
            last = last if at % 50 == 49 else new
            record = {"id": at, "text": last, "label": "abc"[3 * at // count]}
            if path.suffix == ".csv":
                table.writerow(record.values())
            else:
                out.write((last if path.suffix == ".txt" else json.dumps(record, ensure_ascii=False)) + "\n")
    return path


@click.command()
@click.option("--words", default=30_000_000, show_default=True, help="Of training text. 0 leaves the leak check out.")
@click.option("--held-out", default=0.01, show_default=True, help="The test set's size, as a share of training.")
@click.option("--sentences", "sizes", multiple=True, default=[150_000, 1_500_000], show_default=True)
@click.option("--extension", "extensions", multiple=True, default=["txt", "jsonl", "csv", "conllu"], show_default=True)
def main(words: int, held_out: float, sizes: tuple[int, ...], extensions: tuple[str, ...]) -> None:
    """Print Markdown tables of processor time and peak memory. The set of strings needs several GB."""
    if words:
        click.echo(f"| {words:,} words | Set of strings | hakam leaks | Ratio |\n|---|---|---|---|")
    for script in SYLLABLES if words else ():
        with TemporaryDirectory() as folder:
            click.echo(_leaks(Path(folder), script, words, held_out))
    sizes = tuple(filter(None, sizes))
    click.echo(f"\n| hakam split | {' | '.join(f'{size:,} sentences' for size in sizes)} |\n|---|{'---|' * len(sizes)}")
    for extension in extensions if sizes else ():
        runs = []
        for size in sizes:
            with TemporaryDirectory() as folder:
                corpus = _corpus(Path(folder, f"corpus.{extension}"), size)
                runs.append(_run("-m", "hakam", "split", corpus, "--output", Path(folder, "out")))
        click.echo(f"| {extension} | {' | '.join(f'{run.seconds:.2f} s, {run.megabytes} MB' for run in runs)} |")


if __name__ == "__main__":
    main()

"""Generated corpora: a Zipf vocabulary, and sentences and documents of log-normal length.

A sentence has 15 words and 2 names on average, and a document 20 sentences. `slips` is the share of a simulated
annotator's labels that are chosen at random. The text is the same whatever it is.
"""

import random
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

SYLLABLES = ["ta", "lar", "o‘", "qi", "ning", "da", "sh", "bo", "g‘a", "mi", "ri", "ku", "ye", "tosh", "zi", "man"]
TAGS = ["NOUN", "NOUN", "NOUN", "VERB", "VERB", "ADJ", "ADV", "ADP", "PRON", "NUM", "PROPN"]
FEATURES = ["_", "Case=Nom|Number=Sing", "Case=Loc|Number=Plur", "Tense=Past|VerbForm=Fin"]
RELATIONS = ["nmod", "nsubj", "obj", "obl", "amod"]
NAMES = ["PER", "LOC", "ORG", "MISC"]


class Sentence(NamedTuple):
    number: int
    document: int
    first: bool  # of its document
    words: list[tuple[str, str]]  # form and part of speech
    names: list[tuple[int, int, int]]  # the first word, the length, and a number that picks its label and its chain


def sentences(count: int) -> Iterator[Sentence]:
    dice = random.Random(count)
    vocabulary = [("".join(dice.choices(SYLLABLES, k=dice.randint(1, 4))), dice.choice(TAGS)) for _ in range(50_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    document = left = 0
    for number in range(1, count + 1):
        if first := not left:
            document, left = document + 1, 1 + min(int(dice.lognormvariate(2.57, 0.9)), 400)
        left -= 1
        words = dice.choices(vocabulary, cum_weights=weights, k=2 + min(int(dice.lognormvariate(2.45, 0.55)), 150))
        places = range(0, len(words) - 1, 2)
        starts = dice.sample(places, min(len(places), dice.randint(0, 4)))
        yield Sentence(number, document, first, words, [(at, dice.randint(1, 2), dice.randrange(6)) for at in starts])


def columns(sentence: Sentence, errors: random.Random, slips: float) -> str:
    tags = ["O"] * len(sentence.words)
    for start, length, pick in sentence.names:
        label = errors.choice(NAMES) if errors.random() < slips else NAMES[pick % 3]
        tags[start : start + length] = [f"B-{label}", f"I-{label}"][:length]
    lines = [f"{form}\t{tag}\n" for (form, _upos), tag in zip(sentence.words, tags, strict=True)]
    return "-DOCSTART-\tO\n\n" * sentence.first + "".join(lines) + "\n"


def treebank(sentence: Sentence, errors: random.Random, slips: float) -> str:
    lines = [f"# newdoc id = d{sentence.document}\n"] * sentence.first
    lines.append(f"# sent_id = {sentence.number}\n# text = {' '.join([form for form, _upos in sentence.words])}\n")
    for index, (form, upos) in enumerate(sentence.words):
        size = len(form)
        head, relation = (max(1, index - size % 3), RELATIONS[size % 5]) if index else (0, "root")
        if slips and errors.random() < slips:
            upos, head = errors.choice(TAGS), index and errors.randint(1, index)
        lines.append(f"{index + 1}\t{form}\t{form[:5]}\t{upos}\t_\t{FEATURES[size % 4]}\t{head}\t{relation}\t_\t_\n")
    return "".join(lines) + "\n"


def chains(sentence: Sentence, errors: random.Random, slips: float) -> str:
    marks = ["-"] * len(sentence.words)
    for start, length, pick in sentence.names:
        chain = errors.randrange(6) if errors.random() < slips else pick
        marks[start : start + length] = [f"({chain})"] if length == 1 else [f"({chain}", f"{chain})"]
    name = f"d{sentence.document}"
    lines = [f"{name}\t0\t{at}\t{form}\t{marks[at]}\n" for at, (form, _upos) in enumerate(sentence.words)]
    opening = "#end document\n" * (sentence.document > 1) + f"#begin document ({name}); part 000\n"
    return opening * sentence.first + "".join(lines) + "\n"


_BY_SUFFIX = {".conll": columns, ".conllu": treebank, ".conll2012": chains}


def write(count: int, files: Mapping[Path, tuple[float, float]]) -> None:
    """Each file, in the format of its suffix, with its slips and the share of the corpus that it reaches."""
    with ExitStack() as stack:
        outs = [
            (
                stack.enter_context(path.open("w", encoding="utf-8")),
                partial(_BY_SUFFIX[path.suffix], errors=random.Random(1), slips=slips),
                share * count,
            )
            for path, (slips, share) in files.items()
        ]
        for sentence in sentences(count):
            if sentence.first:
                outs = [each for each in outs if sentence.number <= each[2]]
            for out, writer, _last in outs:
                out.write(writer(sentence))
    for path in (each for each in files if each.suffix == ".conll2012"):
        with path.open("a") as out:
            out.write("#end document\n")


def file(path: Path, count: int, slips: float = 0) -> Path:
    write(count, {path: (slips, 1)})
    return path

"""Generated corpora: a Zipf vocabulary, and sentences of 15 words and 2 names on average."""

import random
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

SYLLABLES = ["ta", "lar", "o‘", "qi", "ning", "da", "sh", "bo", "g‘a", "mi", "ri", "ku", "ye", "tosh", "zi", "man"]
TAGS = ["NOUN", "NOUN", "NOUN", "VERB", "VERB", "ADJ", "ADV", "ADP", "PRON", "NUM", "PROPN"]
FEATURES = ["_", "Case=Nom|Number=Sing", "Case=Loc|Number=Plur", "Tense=Past|VerbForm=Fin"]

Word = tuple[str, str, str]  # form, part of speech, entity tag


def sentences(count: int, slips: float = 0) -> Iterator[list[Word]]:
    """The same text whatever `slips` is: the share of names that a simulated annotator labels otherwise."""
    dice, errors = random.Random(count), random.Random(1)
    vocabulary = [("".join(dice.choices(SYLLABLES, k=dice.randint(1, 4))), dice.choice(TAGS)) for _ in range(50_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    for _ in range(count):
        words = dice.choices(vocabulary, cum_weights=weights, k=dice.randint(6, 24))
        tags = ["O"] * len(words)
        for start in dice.sample(range(0, len(words) - 1, 2), dice.randint(1, 3)):
            label, length = dice.choice(["PER", "LOC", "ORG"]), dice.randint(1, 2)
            label = "MISC" if errors.random() < slips else label
            tags[start : start + length] = [f"B-{label}", f"I-{label}"][:length]
        yield [(form, upos, tag) for (form, upos), tag in zip(words, tags, strict=True)]


def write_columns(path: Path, count: int, slips: float = 0) -> Path:
    with path.open("w", encoding="utf-8") as out:
        for words in sentences(count, slips):
            out.write("".join(f"{form}\t{tag}\n" for form, _upos, tag in words) + "\n")
    return path


def write_conllu(path: Path, count: int, slips: float = 0) -> Path:
    """`slips` is the share of words that a simulated annotator tags at random."""
    errors = random.Random(2)
    with path.open("w", encoding="utf-8") as out:
        for number, words in enumerate(sentences(count), 1):
            out.write(f"# sent_id = {number}\n# text = {' '.join(form for form, _upos, _tag in words)}\n")
            for index, (form, usual, _tag) in enumerate(words):
                upos = errors.choice(TAGS) if errors.random() < slips else usual
                relation = "nmod" if index else "root"
                cells = [index + 1, form, form[:5], upos, "_", FEATURES[len(form) % 4], index, relation, "_", "_"]
                out.write("\t".join(map(str, cells)) + "\n")
            out.write("\n")
    return path

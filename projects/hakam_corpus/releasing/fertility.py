"""Tokens per word, in the original and the normalised spelling. It needs the `tokenizers` library."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct

from hakam_corpus.errors import InputError
from hakam_corpus.progress import Progress, along, part, silent, steps
from hakam_corpus.releasing.manifest import Side, Spelling
from hakam_corpus.releasing.signatures import batched
from hakam_corpus.releasing.verifying import items_of, sets_of, verified
from hakam_corpus.spelling import normalised
from hakam_corpus.translation import gettext as _

VOCAB_SIZE = 8000
VOCAB_SIZES = range(256, 1_000_001)  # a byte-level tokenizer starts with one token for each byte
_SIDES: tuple[Side, ...] = ("train", "test")


class Rate(Struct):
    """Tokens per word, where white space parts words, with a 95% interval over items."""

    value: float
    low: float | None
    high: float | None
    tokens: int
    words: int


class Fertility(Struct):
    name: str
    trained_on: Spelling | None  # none for a tokenizer that was given
    vocab_size: int
    rates: dict[Side, dict[Spelling, Rate]]


def measure_fertility(
    folder: Path | str, vocab_size: int = VOCAB_SIZE, tokenizers: Sequence[Path] = (), progress: Progress = silent
) -> list[Fertility]:
    """Without `tokenizers` it trains two on train alone, one in each spelling. The release must pass `verify`."""
    library, folder = _library(), Path(folder)
    if vocab_size not in VOCAB_SIZES:
        raise InputError(_("The vocabulary must have from 256 to 1,000,000 tokens."))
    given = [(path.name, _loaded(library, path)) for path in tokenizers]
    sets = sets_of(file for file in verified(folder, part(progress, 0, 0.1)).files if file.spelling == "original")
    # The other CoNLL formats hold words without their spacing, so they come last.
    files = min(
        sets, key=lambda each: any(f.format.startswith("conll") and f.format != "conllu" for f in each.values())
    )
    texts: dict[Side, dict[Spelling, list[str]]] = {}
    for side in (each if each in files else "dev" for each in _SIDES):
        original = [text.strip() for _line, text in items_of(folder, files[side], part(progress, 0.1, 0.2))]
        texts[side] = {"original": original, "normalised": list(map(normalised, original))}

    def measured(name: str, trained_on: Spelling | None, tokenizer: Any, step: Progress) -> Fertility:
        rates = {
            side: {key: _rate(tokenizer, each, own) for (key, each), own in steps(sided, both.items())}
            for (side, both), sided in steps(step, texts.items())
        }
        return Fertility(name, trained_on, tokenizer.get_vocab_size(), rates)

    rest = part(progress, 0.2, 1)
    return [measured(name, None, tokenizer, step) for (name, tokenizer), step in steps(rest, given)] or [
        measured(f"BPE, {spelling}", spelling, _trained(library, train, vocab_size), step)
        for (spelling, train), step in steps(rest, texts["train"].items())
    ]


def _library() -> Any:
    try:
        import tokenizers
    except ImportError:
        cause = _("This needs the tokenizers library. Install it with: pip install 'hakam[fertility]'")
        raise InputError(cause) from None
    if not hasattr(tokenizers, "trainers"):
        cause = _(
            "Version %(version)s of the tokenizers library cannot train. Get one that can: pip install 'tokenizers<1'"
        )
        raise InputError(cause % {"version": tokenizers.__version__})
    return tokenizers


def _loaded(library: Any, path: Path) -> Any:
    try:
        tokenizer = library.Tokenizer.from_file(str(path))
    except Exception as error:  # the library raises nothing narrower
        raise InputError(_("This is not a tokenizer.json file (%(why)s).") % {"why": error}, file=str(path)) from None
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def _trained(library: Any, texts: list[str], vocab_size: int) -> Any:
    tokenizer, by_byte = library.Tokenizer(library.models.BPE()), library.pre_tokenizers.ByteLevel
    tokenizer.pre_tokenizer = by_byte(add_prefix_space=True)
    trainer = library.trainers.BpeTrainer(
        vocab_size=vocab_size, initial_alphabet=by_byte.alphabet(), show_progress=False
    )
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer


def _rate(tokenizer: Any, texts: list[str], progress: Progress) -> Rate:
    counts: list[int] = []
    for batch in batched(along(progress, texts, len(texts))):
        try:
            counts += map(len, tokenizer.encode_batch_fast(batch, add_special_tokens=False))
        except Exception as error:  # as when a word is unknown and the tokenizer has no token for that
            raise InputError(_("The tokenizer cannot encode this text (%(why)s).") % {"why": error}) from None
    tokens, words = np.array(counts), np.array([len(text.split()) for text in texts])
    value, size = float(tokens.sum() / words.sum()), len(texts)
    if size < 2:
        return Rate(value, None, None, int(tokens.sum()), int(words.sum()))
    # The standard error of a ratio of sums, by the delta method.
    margin = float(1.96 * np.sqrt(((tokens - value * words) ** 2).sum() * size / (size - 1)) / words.sum())
    return Rate(value, value - margin, value + margin, int(tokens.sum()), int(words.sum()))

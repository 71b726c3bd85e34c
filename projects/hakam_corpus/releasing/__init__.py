"""Corpus checks, splits, leak checks and releases. `docs/releases.md` describes them."""

from hakam_corpus.releasing.card import data_card
from hakam_corpus.releasing.checking import CorpusCheck, Finding, Problem, check_corpus
from hakam_corpus.releasing.comparing import Comparison
from hakam_corpus.releasing.documents import Entry, release
from hakam_corpus.releasing.fertility import Fertility, measure_fertility
from hakam_corpus.releasing.files import leaks_in_files, placed_items, split_files
from hakam_corpus.releasing.leaks import Leak, Leaks, find_leaks
from hakam_corpus.releasing.manifest import Annotator, Cleaning, Facts, Figure, Manifest, Method, Origin, Placed, Side
from hakam_corpus.releasing.publishing import check_request, placements
from hakam_corpus.releasing.splitting import Split, Unit, split
from hakam_corpus.releasing.verifying import Verdict, verify

__all__ = [
    "Annotator",
    "Cleaning",
    "Comparison",
    "CorpusCheck",
    "Entry",
    "Facts",
    "Fertility",
    "Figure",
    "Finding",
    "Leak",
    "Leaks",
    "Manifest",
    "Method",
    "Origin",
    "Placed",
    "Problem",
    "Side",
    "Split",
    "Unit",
    "Verdict",
    "check_corpus",
    "check_request",
    "data_card",
    "find_leaks",
    "leaks_in_files",
    "measure_fertility",
    "placed_items",
    "placements",
    "release",
    "split",
    "split_files",
    "verify",
]

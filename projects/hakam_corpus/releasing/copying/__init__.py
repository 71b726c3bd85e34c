"""Reads a file as pieces, and writes some of them back as nearly as they came as the format allows."""

from hakam_corpus.formats import Format, tabular
from hakam_corpus.releasing.copying.base import LABEL_NAMES, Copier, Piece, cells, labels
from hakam_corpus.releasing.copying.rows import Lines, Records, Rows
from hakam_corpus.releasing.copying.sentences import Columns, Documents, Treebank

__all__ = ["LABEL_NAMES", "Copier", "Piece", "cells", "copier", "labels"]


def copier(form: Format) -> Copier:
    kinds: dict[str, type[Copier]] = {"text": Lines, "jsonl": Records, "doccano": Records}
    kinds |= {"conllu": Treebank, "conllx": Treebank, "conll2003": Columns}
    return Rows(form) if isinstance(form, tabular.Tabular) else kinds.get(form.name, Documents)(form)

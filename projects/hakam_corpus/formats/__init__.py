"""The file formats. Each is a module here, with an entry in `_OWN`, or comes from another package."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby, islice
from pathlib import Path
from typing import TextIO
from uuid import uuid4

from hakam_corpus import extensions
from hakam_corpus.document import Boundary, Document
from hakam_corpus.errors import InputError, LossError
from hakam_corpus.formats.base import Format, Inventory, Plan, Source, take_stock
from hakam_corpus.formats.brat import Brat
from hakam_corpus.formats.conll2003 import Conll2003
from hakam_corpus.formats.conll2012 import Conll2012
from hakam_corpus.formats.conllu import Conllu
from hakam_corpus.formats.conllx import Conllx
from hakam_corpus.formats.doccano import Doccano
from hakam_corpus.formats.extended import Extended
from hakam_corpus.formats.jsonl import JsonLines
from hakam_corpus.formats.label_studio import LabelStudio
from hakam_corpus.formats.table import Csv, Tsv
from hakam_corpus.formats.text import Text
from hakam_corpus.formats.xlsx import Xlsx
from hakam_corpus.translation import gettext as _

__all__ = [
    "FORMATS",
    "Format",
    "Inventory",
    "Plan",
    "Source",
    "annotators",
    "for_output",
    "read",
    "recognise",
    "replacing",
    "take_stock",
    "write",
]

# In the order in which they are asked whether a file is theirs, and whether an extension is.
_OWN = (
    Conllx(),
    Conllu(),
    Conll2012(),
    Doccano(),
    JsonLines(),
    LabelStudio(),
    Csv(),
    Tsv(),
    Extended(),
    Conll2003(),
    Xlsx(),
    Brat(),
    Text(),
)
FORMATS: extensions.Registry[Format] = extensions.Registry(
    extensions.FORMATS, Format, sorted(_OWN, key=lambda each: (not each.shapes, each.title.lower()))
)

# People save several formats under each of these, so the content is asked first.
_LOOSE_EXTENSIONS = (".txt", ".tsv", ".conll", ".jsonl", ".json")
_OTHER_PROGRAMS = (".xls", ".ods", ".docx", ".doc", ".odt", ".pdf", ".zip", ".gz", ".rar", ".7z")


def _in_turn() -> Iterator[Format]:
    yield from _OWN
    yield from FORMATS.added.values()


def _by_extension(name: str) -> Format | None:
    return next((each for each in _in_turn() if Path(name).suffix.lower() in each.extensions), None)


def for_output(path: Path, name: str = "") -> Format:
    """The named format, or the one that the path's extension stands for."""
    if found := FORMATS[name] if name else _by_extension(path.name):
        return found
    cause = _("The format is not clear from the name. Choose one of: %(names)s.") % {"names": ", ".join(FORMATS)}
    raise InputError(cause, file=str(path))


def recognise(source: Source) -> Format:
    if source.format:
        return FORMATS[source.format]
    suffix = Path(source.name).suffix.lower()
    if suffix in _OTHER_PROGRAMS:
        cause = _("Hakam does not read %(suffix)s files. Unpack it, or save it as XLSX, CSV or plain text.")
        raise InputError(cause % {"suffix": suffix}, file=source.name)
    found = _by_extension(source.name)
    if found is None or suffix in _LOOSE_EXTENSIONS:
        try:
            head = [line.rstrip() for line in islice(source.lines(), 300)]
        except InputError as error:
            error.file = source.name
            raise
        # Installing a package never changes how a file with one of Hakam's own extensions is read.
        found = next((each for each in (_OWN if found else _in_turn()) if each.recognises(head)), found)
    if found is None:
        cause = _("The format is not clear from the file. Choose one of: %(names)s.") % {"names": ", ".join(FORMATS)}
        raise InputError(cause, file=source.name)
    return found


def annotators(source: Source) -> list[str]:
    """The people whose work the file holds, if it names them."""
    try:
        return recognise(source).annotators(source)
    except InputError as error:
        error.file = source.name
        raise


def read(source: Source) -> Iterator[Document]:
    """The file's documents, one at a time. Raises `InputError` on reaching a fault."""
    try:
        documents = recognise(source).read(source)
        yield from _gathered(documents, Path(source.name).stem) if source.whole else documents
    except InputError as error:
        error.file = source.name
        raise


def _gathered(documents: Iterable[Document], name: str) -> Iterator[Document]:
    for loose, group in groupby(documents, lambda document: document.boundary is Boundary.NONE):
        if loose:
            yield Document([each.sentences[0] for each in group], Boundary.MARKED, name).lay_out(" ")
        else:
            yield from group


def write(documents: Iterable[Document], path: Path, form: Format, plan: Plan, *, allow_loss: bool = False) -> None:
    """Raises `LossError` rather than drop an annotation unasked."""
    with replacing(path, form.encoding) as out:
        form.write(documents, out, plan)
        if plan.losses and not allow_loss:
            raise LossError(plan.losses)


@contextmanager
def replacing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Write the whole file or leave `path` as it was."""
    if path.exists() and not path.is_file():
        raise InputError(_("The output must be an ordinary file."), file=str(path))
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        with draft.open("w", encoding=encoding, newline="") as out:
            yield out
        draft.replace(path.resolve())
    except OSError as error:
        raise InputError(error.strerror or str(error), file=str(path)) from None
    finally:
        draft.unlink(missing_ok=True)

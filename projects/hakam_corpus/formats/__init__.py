"""The file formats. Adding one takes a module here and an entry in `FORMATS`."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from uuid import uuid4

from hakam_corpus.document import Document
from hakam_corpus.errors import InputError, LossError
from hakam_corpus.formats.base import Format, Inventory, Plan, Source, take_stock
from hakam_corpus.formats.conll2003 import Conll2003
from hakam_corpus.formats.conllu import Conllu
from hakam_corpus.formats.jsonl import JsonLines
from hakam_corpus.formats.table import Csv, Tsv
from hakam_corpus.formats.text import Text
from hakam_corpus.translation import gettext as _

__all__ = ["FORMATS", "Format", "Inventory", "Plan", "Source", "for_output", "read", "recognise", "take_stock", "write"]

FORMATS: dict[str, Format] = {each.name: each for each in (Conllu(), Conll2003(), JsonLines(), Csv(), Tsv(), Text())}

# People save several formats under each of these, so the content is asked first.
_LOOSE_EXTENSIONS = (".txt", ".tsv", ".conll")
_OTHER_PROGRAMS = (".xlsx", ".xls", ".ods", ".docx", ".doc", ".odt", ".pdf", ".zip", ".gz")


def _by_extension(name: str) -> Format | None:
    return next((each for each in FORMATS.values() if Path(name).suffix.lower() in each.extensions), None)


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
        cause = _("Hakam does not read %(suffix)s files. Unpack it, or save it as CSV or plain text in UTF-8.")
        raise InputError(cause % {"suffix": suffix}, file=source.name)
    found = _by_extension(source.name)
    if found is None or suffix in _LOOSE_EXTENSIONS:
        try:
            head = [line.rstrip() for line in islice(source.lines(), 300)]
        except InputError as error:
            error.file = source.name
            raise
        found = next((each for each in FORMATS.values() if each.recognises(head)), found)
    if found is None:
        cause = _("The format is not clear from the file. Choose one of: %(names)s.") % {"names": ", ".join(FORMATS)}
        raise InputError(cause, file=source.name)
    return found


def read(source: Source) -> Iterator[Document]:
    """The file's documents, one at a time. Raises `InputError` on reaching a fault."""
    try:
        yield from recognise(source).read(source)
    except InputError as error:
        error.file = source.name
        raise


def write(documents: Iterable[Document], path: Path, form: Format, plan: Plan, *, allow_loss: bool = False) -> None:
    """Write the whole file or leave `path` as it was. Raises `LossError` rather than drop an annotation unasked."""
    if path.exists() and not path.is_file():
        raise InputError(_("The output must be an ordinary file."), file=str(path))
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        with draft.open("w", encoding=form.encoding, newline="") as out:
            form.write(documents, out, plan)
        if plan.losses and not allow_loss:
            raise LossError(plan.losses)
        draft.replace(path.resolve())
    except OSError as error:
        raise InputError(error.strerror or str(error), file=str(path)) from None
    finally:
        draft.unlink(missing_ok=True)

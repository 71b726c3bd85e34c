"""Starting a best-worst study from an uploaded Potato config and its files of items."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from hakam_corpus.errors import InputError
from hakam_corpus.formats import Source
from hakam_projects.accounts.models import User
from hakam_projects.exchange import transfers
from hakam_projects.exchange.models import Import
from hakam_projects.projects import members
from hakam_projects.ranking import potato

LARGEST = 2**20  # bytes


@transaction.atomic
def create(lead: User, config: UploadedFile, files: Sequence[UploadedFile], **details: Any) -> tuple[Import, list[str]]:
    """The import of the items, which has begun, and notes for the lead.

    The config's `data_files` are paths on the uploader's machine. They are never opened: the uploads stand for them.
    """
    if (config.size or 0) > LARGEST:
        raise ValidationError({"config": _("A config file may have at most 1 MB.")})
    with TemporaryDirectory(prefix="hakam-") as folder:
        path = Path(folder, "config.yaml")
        path.write_bytes(config.read())
        try:
            project, found = potato.create(Source(path, config.name or ""), lead=lead, uploaded=True, **details)
        except InputError as error:
            raise ValidationError({"config": str(error)}) from None
    notes, uploaded = potato.unused(found), {file.name for file in files}
    if missing := [path.name for path in found.data_files if path.name not in uploaded]:
        notes.append(_("The config names files that you did not upload: %(names)s.") % {"names": ", ".join(missing)})
    options = {"id_column": found.id_key, "text_column": found.text_key}
    return transfers.upload(members.of(project, lead), files, options, preview=False), notes

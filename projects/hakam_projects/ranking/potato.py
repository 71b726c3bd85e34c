"""A study from a Potato config.yaml."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from hakam_corpus.archives import sha256_of
from hakam_corpus.errors import InputError, about
from hakam_corpus.formats import Source
from hakam_projects.accounts.models import User
from hakam_projects.projects import presets
from hakam_projects.projects.models import Project
from hakam_projects.ranking import designs, dimensions

if TYPE_CHECKING:
    from hakam_corpus.bestworst.potato import Config


@transaction.atomic
def create(source: Source, *, lead: User | None, uploaded: bool, **details: Any) -> tuple[Project, "Config"]:
    """A study with the config's settings and no items. It opens none of the files that the config names."""
    from hakam_corpus.bestworst.potato import read_config  # web workers need no NumPy

    config = read_config(source)
    details["name"] = details.get("name") or " ".join(config.name.split())[:120]
    project = presets.create_project("bws", lead=lead, **details)
    design = designs.of(project)
    design.tuple_size, design.appearances, design.count = config.size, config.appearances, config.count
    design.design_seed, design.method = config.seed, config.method.value
    design.columns = {"id": config.id_key, "text": config.text_key}
    design.config_path, design.config_sha256 = "" if uploaded else str(source.path.resolve()), sha256_of(source.path)
    with about(source.name):
        try:
            design.full_clean()
        except ValidationError as error:
            raise InputError(" ".join(f"{key}: {' '.join(why)}" for key, why in error.message_dict.items())) from None
        design.save()
        design.task.layers.all().delete()
        for each in config.dimensions:
            wording = {"question": each.description, "best": each.best_description, "worst": each.worst_description}
            options = ["optional"] * (not each.required) + ["keyless"] * (not each.keys)
            dimensions.add(design.task, each.name, wording, options)
    return project, config


def unused(config: "Config") -> list[str]:
    """What the lead must be told."""
    note = _("These keys of the config are not used: %(names)s.") % {"names": ", ".join(config.unused)}
    return [note] * bool(config.unused)


def made_from(path: Path) -> Project:
    """The study that was made from the file at this place, or else from one with the same content."""
    studies = Project.objects.filter(deleted=False).order_by("slug")
    found = list(studies.filter(tasks__design__config_path=str(path.resolve())))
    found = found or list(studies.filter(tasks__design__config_sha256=sha256_of(path)))
    if not found:
        cause = _("No project was made from this file. Make one with: hakam project create SLUG --config FILE")
        raise InputError(cause, file=path.name)
    if len(found) > 1:
        cause = _("Several projects were made from this file. Name one with --project: %(names)s.")
        raise InputError(cause % {"names": ", ".join(each.slug for each in found)}, file=path.name)
    return found[0]

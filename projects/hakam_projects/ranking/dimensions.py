"""The dimensions that a config or a file of judgments brings. Each is a layer."""

from collections.abc import Iterable, Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from hakam_corpus.errors import InputError
from hakam_corpus.kinds.bestworst import BestWorst
from hakam_projects.annotation.models import Assignment
from hakam_projects.exchange.options import Options
from hakam_projects.projects import labels
from hakam_projects.projects.models import RESERVED_NAMES, Layer, Task
from hakam_projects.projects.presets import FIRST_DIMENSION


def add(task: Task, name: str, wording: dict[str, str] | None = None, options: Iterable[str] = ()) -> None:
    layer = Layer(project=task.project, task=task, name=name, kind=BestWorst.name, options=list(options))
    try:
        if name.casefold() in (*RESERVED_NAMES, *(each.name.casefold() for each in task.layers.all())):
            raise ValidationError(_("This name is taken, by another layer or by a column that files need."))
        layer.wording = labels.worded(wording or {}, BestWorst())
        layer.full_clean()
    except ValidationError as error:
        cause = _("The dimension “%(name)s”: %(cause)s") % {"name": name[:100], "cause": " ".join(error.messages)}
        raise InputError(cause) from None
    layer.save()


def bind(task: Task, named: Sequence[str], options: Options, notes: list[str]) -> dict[str, str]:
    """A file's name for each dimension -> the layer's. A study without answers takes on those that it lacks."""
    layers = {layer.name.casefold(): layer.name for layer in task.layers.all()}
    known = {"names": ", ".join(layers.values())}
    for name in (*options.columns, *filter(None, [options.dimension])):
        if name.casefold() not in layers:
            raise InputError(
                _("There is no dimension “%(name)s”. The dimensions are: %(names)s.") % (known | {"name": name})
            )
    found = layers | {name.casefold(): layers[layer.casefold()] for layer, name in options.columns.items()}
    if options.dimension or len(layers) == 1:
        found[""] = layers[options.dimension.casefold() or min(layers)]
    elif "" in named:
        raise InputError(_("The file names no dimension. Say which it is about, with --dimension: %(names)s.") % known)
    bound = {name: found.get(name.casefold(), name) for name in named}
    if len(set(bound.values())) < len(bound):
        raise InputError(_("Two of the file's dimensions stand for the same one of the study."))
    if new := [name for name in named if name.casefold() not in found]:
        if Assignment.objects.filter(item__task=task).exists() or task.keys.exists():
            cause = _(
                "The study has no dimension “%(name)s”. It has: %(names)s. Add it in the settings, "
                "or say which it is, with --column DIMENSION=%(name)s."
            )
            raise InputError(cause % (known | {"name": new[0][:100]}))
        task.layers.filter(name=FIRST_DIMENSION, wording={}).exclude(name__in=bound.values()).delete()
        for name in new:
            add(task, name)
        notes.append(
            _("The study's dimensions are now: %(names)s.") % {"names": ", ".join(map(str, task.layers.all()))}
        )
    return bound

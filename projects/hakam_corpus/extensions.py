"""Layer kinds and formats that other packages add, through the entry points `hakam.kinds` and `hakam.formats`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol, TypeVar

from hakam_corpus.errors import InputError
from hakam_corpus.translation import gettext as _

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

KINDS, FORMATS = "hakam.kinds", "hakam.formats"
LONGEST_NAME = 20  # a layer's row has room for no more


class Named(Protocol):
    name: ClassVar[str]


Entry = TypeVar("Entry", bound=Named)


class NotInstalled(InputError, KeyError):
    """A project may outlive the package that gave it a kind, or move to an installation without it."""


class Registry(Mapping[str, Entry]):
    """Hakam's own by name, and then those of other packages.

    Looking for packages takes about 30 ms, so it waits until a name is missing or the whole list is wanted.
    """

    def __init__(self, group: str, base: type, own: Iterable[Entry]) -> None:
        self._group, self._base = group, base
        self.own = {each.name: each for each in own}

    def __getitem__(self, name: str) -> Entry:
        if found := self.own.get(name) or self.added.get(name):
            return found
        cause = _("“%(name)s” is not part of Hakam. Install the package that adds it to %(group)s.")
        raise NotInstalled(cause % {"name": name, "group": self._group})

    def __iter__(self) -> Iterator[str]:
        return iter([*self.own, *self.added])

    def __len__(self) -> int:
        return len(self.own) + len(self.added)

    @cached_property
    def added(self) -> dict[str, Entry]:
        found: dict[str, Entry] = {}
        for point in _entry_points(self._group):
            try:
                entry = point.load()()
            except Exception as error:
                raise _refused(point, f"{type(error).__name__}: {error}") from error
            if not isinstance(entry, self._base) or getattr(entry, "name", None) != point.name:
                cause = _("It must be a subclass of %(base)s whose name is “%(name)s”.")
                raise _refused(point, cause % {"base": self._base.__name__, "name": point.name})
            if not re.fullmatch(f"[a-z0-9_-]{{1,{LONGEST_NAME}}}", point.name):
                cause = _("A name has at most %(most)d small letters, digits, hyphens and underscores.")
                raise _refused(point, cause % {"most": LONGEST_NAME})
            if point.name in self.own or point.name in found:
                raise _refused(point, _("This name is taken."))
            found[point.name] = entry  # type: ignore[assignment]
        return found


def _entry_points(group: str) -> list["EntryPoint"]:
    from importlib.metadata import entry_points

    return sorted(entry_points(group=group), key=lambda point: point.name)


def _refused(point: "EntryPoint", why: str) -> InputError:
    cause = _("“%(name)s” from %(place)s cannot be used. Mend or uninstall that package. %(why)s")
    return InputError(cause % {"name": point.name, "place": point.value, "why": why})


def static_folders() -> list[Path]:
    """Where the packages that add kinds keep their editors."""
    packages = filter(None, map(find_spec, {point.module.partition(".")[0] for point in _entry_points(KINDS)}))
    folders = (Path(folder, "static") for package in packages for folder in package.submodule_search_locations or ())
    return sorted(folder for folder in folders if folder.is_dir())

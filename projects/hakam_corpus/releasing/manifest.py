"""What `manifest.json` holds. `docs/releases.md` describes the keys."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Struct

from hakam_corpus.errors import InputError, accessing
from hakam_corpus.translation import gettext as _

FORMAT_VERSION = 1
MANIFEST, CARD, ITEMS = "manifest.json", "README.md", "items.jsonl"

Side = Literal["train", "dev", "test"]
Spelling = Literal["original", "normalised"]
Reason = Literal["empty", "leak", "group"]
SIDES: tuple[Side, ...] = ("train", "dev", "test")

_FileName = Annotated[str, msgspec.Meta(pattern=r"\A\w[\w.-]{0,99}\Z")]  # so that it stays inside the folder


class Origin(Struct):
    file: str
    sha256: str
    address: str = ""
    version: str = ""
    licence: str = ""


class Cleaning(Struct):
    step: str
    items: int


class Figure(Struct):
    """Has the keys of a measure in `hakam agree --json`."""

    value: float | None
    count: int
    low: float | None = None
    high: float | None = None
    reason: str | None = None


class Annotator(Struct):
    """There is no place for a name. The data card says "Annotator 3"."""

    number: int
    roles: list[str]
    items: int


class Facts(Struct, kw_only=True):
    """What only the maker of a release knows."""

    name: str = ""
    date: str = ""
    licence: str = ""
    sources: list[Origin] = []
    cleaning: list[Cleaning] = []
    guideline_version: int | None = None
    agreement: dict[str, dict[str, Figure]] = {}  # by layer and measure
    gold: dict[str, dict[str, int]] = {}  # items by layer and by how their gold arose
    annotators: list[Annotator] = []
    carried: list[str] = []  # annotations and fields that are as the source files had them


class Method(Struct, frozen=True):
    ratios: tuple[float, float, float] = (80, 10, 10)  # of train, dev and test; they add up to 100 or to 1
    seed: int = 0
    window: int = 8
    language: str = ""
    # These two only record what the units' groups and strata stand for.
    groups: tuple[str, ...] = ()
    stratify: str = ""


class Profile(Struct):
    """One side, for comparing it with the others."""

    items: int
    words: int
    lengths: dict[str, float]  # in words
    labels: dict[str, int]
    sources: dict[str, int]


class SetAside(Struct, gc=False):
    id: str
    reason: Reason
    other: str = ""  # the id of what it is tied to on another side; none if that is only in an earlier release
    place: str = ""
    items: int = 1


class Placed(Struct, gc=False, omit_defaults=True):
    """A line of `items.jsonl`."""

    id: str
    side: Side
    digest: str = ""
    place: str = ""


class LeakCheck(Struct):
    window: int
    key_version: int
    cyrillic_as_latin: bool
    checked: int
    too_short: int
    leaked: int


class Changes(Struct):
    """Ids, against the release before."""

    since: str  # its name
    digest: str
    added: list[str]
    removed: list[str]  # those that are now set aside among them
    changed: list[str]


class File(Struct, omit_defaults=True):
    name: _FileName
    sha256: str = ""
    side: Side | None = None
    format: str = ""
    spelling: Spelling | None = None
    items: int = 0
    left_out: list[str] = []  # annotations for which its format has no place
    losses: int = 0


class Manifest(Facts, kw_only=True):
    format_version: int = FORMAT_VERSION
    method: Method
    algorithm: str
    counts: dict[str, int]
    splits: dict[Side, Profile]
    warnings: list[str]
    leak_check: LeakCheck
    spellings: list[Spelling]
    files: list[File]
    set_aside: list[SetAside]
    changes: Changes | None = None
    digest: str = ""


def _digest(content: dict[str, Any]) -> str:
    rest = {key: value for key, value in content.items() if key != "digest"}
    return sha256(json.dumps(rest, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def save(manifest: Manifest, folder: Path) -> None:
    content = {"format_version": FORMAT_VERSION} | msgspec.json.decode(msgspec.json.encode(manifest))
    manifest.digest = content["digest"] = _digest(content)
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(content)) + b"\n")


def load(folder: Path) -> tuple[Manifest, bool]:
    """The manifest, and whether it still has the digest that it was written with."""
    path = folder / MANIFEST
    try:
        with accessing(path):
            content = msgspec.json.decode(path.read_text("utf-8-sig"), type=dict[str, Any])
        if content.get("format_version") != FORMAT_VERSION:
            cause = _("This Hakam reads manifests of format version %(own)d, and this one has %(found)s.")
            raise InputError(cause % {"own": FORMAT_VERSION, "found": content.get("format_version")}, file=str(path))
        manifest = msgspec.convert(content, Manifest)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(_("This is not a release's manifest (%(why)s).") % {"why": error}, file=str(path)) from None
    return manifest, manifest.digest == _digest(content)

"""Reads the best-worst study in a Potato config.yaml."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import yaml

from hakam_corpus.bestworst.items import Item, read_items
from hakam_corpus.errors import InputError, about
from hakam_corpus.formats import Source
from hakam_corpus.translation import gettext as _
from hakam_scoring.bestworst import Method

LARGEST_FILE = 200_000  # characters

_T = TypeVar("_T")
_Size = Annotated[int, msgspec.Meta(ge=2, le=8)]
_Count = Annotated[int, msgspec.Meta(ge=1)]


@dataclass(frozen=True)
class Dimension:
    """A scheme of type bws. Wording that it does not give is empty."""

    name: str
    description: str
    best_description: str
    worst_description: str
    keys: bool  # sequential_key_binding
    required: bool  # label_requirement


@dataclass(frozen=True)
class Config:
    name: str
    data_files: list[Path]
    id_key: str
    text_key: str
    size: int
    count: int | None  # num_tuples, which takes the place of `appearances`
    appearances: int
    seed: int
    method: Method
    dimensions: list[Dimension]
    unused: list[str]  # keys, such as user_config or annotation_schemes[2]

    def items(self, notes: list[str] | None = None) -> list[Item]:
        """Opens whichever files the config names, so it must come from someone who may read this machine's files."""
        shared = [] if notes is None else notes
        sources = (Source(path, str(path), text_column=self.text_key, notes=shared) for path in self.data_files)
        return read_items(*sources, id_column=self.id_key)


def _entries(node: yaml.Node, seen: set[yaml.Node]) -> dict[str, yaml.Node]:
    """With those that << merges in. Each mapping is read once, or a chain of merges could multiply without end."""
    if node in seen or not isinstance(node, yaml.MappingNode):
        return {}
    seen.add(node)
    found = {key.value: value for key, value in node.value if isinstance(key, yaml.ScalarNode)}
    if merged := found.pop("<<", None):
        for each in merged.value if isinstance(merged, yaml.SequenceNode) else [merged]:
            found = _entries(each, seen) | found
    return found


class _Section:
    """A mapping that knows the line of each value, and which keys nobody asked for."""

    def __init__(self, node: yaml.Node | None, path: str = "", line: int = 0) -> None:
        self.path, self.line = path, node.start_mark.line + 1 if node else line
        self._nodes: dict[str, yaml.Node] = {}
        self._asked: dict[str, list[_Section]] = {}
        self.wanted = True
        if isinstance(node, yaml.MappingNode):
            self._nodes = _entries(node, set())
        elif node:
            raise InputError(_("%(key)s must hold keys with values.") % {"key": path or _("The file")}, self.line)

    def _take(self, key: str) -> yaml.Node | None:
        self._asked[key] = []
        node = self._nodes.get(key)
        return None if node is None or node.tag.endswith(":null") else node

    def _name(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path else key

    def refusal(self, key: str, cause: str) -> InputError:
        line = self._nodes[key].start_mark.line + 1 if key in self._nodes else self.line
        return InputError(f"{self._name(key)}: {cause}", line)

    def value(self, key: str, kind: Any, default: _T) -> _T:
        if (node := self._take(key)) is None:
            return default
        if not isinstance(node, yaml.ScalarNode):
            raise self.refusal(key, _("This must be a single value."))
        try:
            # Wording stays as it was typed, even if YAML would take it for a number, a date or a yes.
            typed = node.value.strip()
            truth = yaml.SafeLoader.bool_values.get(typed.lower(), typed)
            found: _T = msgspec.convert(truth if kind is bool else typed, kind, strict=False)
        except msgspec.ValidationError as error:
            raise self.refusal(key, f"{error}.") from None
        return found

    def section(self, key: str) -> "_Section":
        found = _Section(self._take(key), self._name(key), self.line)
        self._asked[key] = [found]
        return found

    def sections(self, key: str, shorthand: str = "") -> list["_Section"]:
        """A list of them. A plain value in it stands for one with the key `shorthand`."""
        node = self._take(key)
        nodes = node.value if isinstance(node, yaml.SequenceNode) else [node] if node else []
        for number, each in enumerate(nodes):
            if shorthand and isinstance(each, yaml.ScalarNode):
                each = yaml.MappingNode("", [(yaml.ScalarNode("", shorthand), each)], each.start_mark)
            self._asked[key].append(_Section(each, f"{self._name(key)}[{number}]"))
        return self._asked[key]

    def unused(self) -> Iterator[str]:
        if not self.wanted:
            yield self.path
            return
        for key in self._nodes:
            if key not in self._asked:
                yield self._name(key)
            for section in self._asked.get(key, ()):
                yield from section.unused()


def read_config(source: Source) -> Config:
    """Raises `InputError`. It does not open the data files."""
    with about(source.name):
        try:
            return _config(_Section(_composed(source)), source.path.parent)
        except yaml.YAMLError as error:
            mark, why = getattr(error, "problem_mark", None), getattr(error, "problem", "") or str(error)
            raise InputError(_("This is not YAML (%(why)s).") % {"why": why}, mark.line + 1 if mark else 0) from None
        except RecursionError:
            raise InputError(_("This file is nested too deeply.")) from None


def _composed(source: Source) -> yaml.Node | None:
    text = ""
    for line in source.lines():
        text += line
        if len(text) > LARGEST_FILE:
            raise InputError(_("A config file may have at most %(most)d characters.") % {"most": LARGEST_FILE})
    found: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    return found


def _config(top: _Section, folder: Path) -> Config:
    bws, properties = top.section("bws_config"), top.section("item_properties")
    schemes = top.sections("annotation_schemes")
    for scheme in schemes:
        scheme.wanted = scheme.value("annotation_type", str, "") == "bws"
    schemes = [scheme for scheme in schemes if scheme.wanted]
    if not schemes:
        raise top.refusal("annotation_schemes", _("No scheme has the annotation_type bws."))
    size = bws.value("tuple_size", _Size, 0)
    dimensions: dict[str, Dimension] = {}
    for scheme in schemes:
        own = scheme.value("tuple_size", _Size, size)
        if own != (size := size or own):
            raise scheme.refusal("tuple_size", _("The study's tuples have %(size)d items.") % {"size": size})
        dimension = _dimension(scheme)
        if not dimension.name or dimension.name in dimensions:
            raise scheme.refusal("name", _("Each scheme needs a name of its own."))
        dimensions[dimension.name] = dimension
    files = [each.value("path", str, "") for each in top.sections("data_files", "path")]
    if not (files and all(files)):
        raise top.refusal("data_files", _("Name the files that hold the items."))
    folder /= top.value("task_dir", str, ".")
    return Config(
        name=top.value("annotation_task_name", str, ""),
        data_files=[folder / each for each in files],
        id_key=properties.value("id_key", str, "id"),
        text_key=properties.value("text_key", str, "text"),
        size=size or 4,
        count=bws.value("num_tuples", _Count, 0) or None,
        appearances=bws.value("min_item_appearances", _Count, 2 * (size or 4)),
        seed=bws.value("seed", int, 42),
        method=bws.section("scoring").value("method", Method, Method.COUNTING),
        dimensions=list(dimensions.values()),
        unused=list(top.unused()),
    )


def _dimension(scheme: _Section) -> Dimension:
    return Dimension(
        name=scheme.value("name", str, ""),
        description=scheme.value("description", str, ""),
        best_description=scheme.value("best_description", str, ""),
        worst_description=scheme.value("worst_description", str, ""),
        keys=scheme.value("sequential_key_binding", bool, True),
        required=scheme.section("label_requirement").value("required", bool, False),
    )

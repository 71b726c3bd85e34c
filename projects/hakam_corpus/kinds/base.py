"""What a layer kind provides. Nothing outside a kind's module may depend on which kind it is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar

from hakam_corpus import bio
from hakam_corpus.document import BLANK, Passage, Shape
from hakam_corpus.errors import AnswerError
from hakam_corpus.translation import gettext as _
from hakam_corpus.translation import gettext_noop

if TYPE_CHECKING:
    from hakam_corpus.measuring.tallies import Tally

# What an answer says, position by position. None says "nothing here"; a missing position says nothing at all.
Claims = Mapping[Any, str | None]
# The match key of the text between two offsets.
Speller = Callable[[int, int], str]

DIFFERENCES = {
    "label": gettext_noop("Label"),
    "boundary": gettext_noop("Boundary"),
    "missing": gettext_noop("Missing"),
    "attachment": gettext_noop("Attachment"),
    "chain": gettext_noop("Chain"),
}

MOST_LABELS = 1000
LONGEST_LABEL = 500


@dataclass
class Scheme:
    """One layer's rules: its kind, its labels, and which of the kind's options are on."""

    name: str
    kind: "Kind"
    labels: list[str]
    options: set[str] = field(default_factory=set)
    renamed: dict[str, str] = field(default_factory=dict)  # a former label -> the one that it has become

    def __post_init__(self) -> None:
        self.given_labels = tuple(self.labels)  # without those that files add
        self._known = set[str]()
        self.respelled: dict[str, str] = {}
        self.seen: set[str] = set()  # for a kind to note what it has already admitted

    @property
    def names(self) -> tuple[str, ...]:
        """What its annotations are called in a passage's markup."""
        return self.kind.names(self.name)

    def has_all(self, labels: Sequence[str]) -> bool:
        if len(self._known) != len(self.labels):  # files only add to them
            self._known = set(self.labels)
        return self._known.issuperset(labels)

    def check_label(self, label: object) -> str:
        if not isinstance(label, str) or label not in self.labels:
            cause = _("%(label)s is not a label of this layer. Its labels are: %(labels)s.")
            raise AnswerError(
                cause % {"label": f"“{str(label)[:LONGEST_LABEL]}”", "labels": ", ".join(self.labels[:50])}
            )
        return label

    def adopt(self, spelling: str, among: Iterable[str] | None = None) -> str:
        """The label that a file means: one of `among` (by default any) in any letter case, or else a new one."""
        if spelling in self.labels:
            return spelling
        label = " ".join(spelling.split())
        for known in [label] if label in self.labels else self.labels if among is None else among:
            if known.casefold() == label.casefold():
                self.respelled[spelling] = known
                return known
        if not 0 < len(label) <= LONGEST_LABEL or label == BLANK:
            raise AnswerError(
                _("A label needs 1 to %(most)d characters, and cannot be _ alone.") % {"most": LONGEST_LABEL}
            )
        if len(self.labels) >= MOST_LABELS:
            raise AnswerError(
                _("A layer holds at most %(most)d labels. Is this the right column?") % {"most": MOST_LABELS}
            )
        self.labels.append(label)
        return label


def label_name(label: Any) -> str | None:
    """A value of `Kind.labelling` as people read it. None is "nothing here"."""
    if isinstance(label, tuple):
        return ", ".join(label) or None
    return None if label is None else str(label)


class Kind(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    editor: ClassVar[str]  # the static path of its editor module
    shape: ClassVar[Shape]
    options: ClassVar[dict[str, str]]  # name -> what turning it on allows
    widening: ClassVar[Collection[str]] = ()  # the options under which every valid value stays valid
    usual_names: ClassVar[tuple[str, ...]] = ()  # what files call such a layer
    sizes: ClassVar[tuple[str, ...]] = ("sentence", "document")  # of the items that it can be given
    labelled: ClassVar[bool] = True  # it has a list of labels
    keyed: ClassVar[bool] = True  # which are chosen by key, rather than typed
    by_form: ClassVar[bool] = False  # each claim is about one word alone, so that its form can suggest it
    sparse: ClassVar[bool] = False  # what an answer does not mention, it denies
    yields_gold: ClassVar[bool] = True  # if not, its answers are neither adjudicated nor measured for agreement
    prompts: ClassVar[dict[str, str]] = {}  # the wording that a lead may give its editor: name -> what it is for

    @abstractmethod
    def validate(self, value: Any, passage: Passage, scheme: Scheme) -> Any:
        """The value in its one stored form, so that equal answers compare equal. It may be unfinished."""

    @abstractmethod
    def claims(self, value: Any) -> Claims:
        """Break a valid value into claims."""

    @abstractmethod
    def rebuild(self, claims: Claims, scheme: Scheme) -> Any:
        """The value that makes these claims."""

    @abstractmethod
    def read(self, passage: Passage, scheme: Scheme) -> Any:
        """The value in a passage's markup, or None if it was not annotated. Widens the scheme to admit it."""

    @abstractmethod
    def write(self, value: Any, passage: Passage, scheme: Scheme) -> None:
        """Put a value into a passage's markup."""

    @abstractmethod
    def extent(self, position: Any, passage: Passage) -> tuple[int, int] | None:
        """The text that a position is about, or None for the whole item."""

    def required(self, passage: Passage, scheme: Scheme) -> Mapping[Any, str]:
        """The positions that a finished answer must speak of, each with a name for messages."""
        return {}

    def rivals(self, positions: Iterable[Any]) -> list[list[Any]]:
        """Disputed positions in reading order, with those that must be decided together in one group."""
        return [[position] for position in sorted(positions)]

    def labelling(self, value: Any) -> Mapping[Any, Hashable]:
        """What is labelled -> its label, for ratings and the confusion matrix. `extent` takes these keys too."""
        return self.claims(value)

    def labels_at(self, value: Any) -> Iterable[tuple[Any, str]]:
        """Each label in a value, with the position that has it, for searching and for rules."""
        for at, found in self.labelling(value).items():
            for label in found if isinstance(found, tuple) else () if found is None else (found,):
                yield at, str(label)

    def manner(self, value: Any) -> Iterable[str]:
        """What stays the same from item to item when someone answers without reading."""
        return (label for _at, label in self.labels_at(value))

    def abstains(self, value: Any) -> bool:
        """Whether a finished value passes the question over. "Nothing here" does not."""
        return False

    def words_at(self, passage: Passage) -> Callable[[Any], range]:
        """A function from a position to the indexes of the words that it is about."""
        words = passage.words
        return lambda at: range(*bio.covered(words, *(self.extent(at, passage) or (0, len(passage.text)))))

    def conflicts(self, claims: Claims, scheme: Scheme) -> set[Any]:
        """The positions of claims that are each valid, but not together."""
        return set()

    def difference(self, sides: Sequence[Claims]) -> str:
        """Which of `DIFFERENCES` a dispute between these sides is."""
        return "missing" if sum(any(claims.values()) for claims in sides) < min(2, len(sides)) else "label"

    def gists(self, sides: Sequence[Claims], passage: Passage, spell: Speller) -> Sequence[Claims]:
        """The sides of a dispute with each claim reworded so that it reads the same in any item."""
        return sides

    def names(self, layer: str) -> tuple[str, ...]:
        return (layer,)

    def check(self, scheme: Scheme) -> None:
        """Raise `AnswerError` if the labels do not suit the options."""
        return

    def bounded(self, scheme: Scheme) -> bool:
        """Whether the labels mark the range of the values, rather than being the values."""
        return False

    def aligned(self, values: Sequence[Any]) -> list[Claims]:
        """The claims of several answers, in the form that makes the fewest disputes."""
        return list(map(self.claims, values))

    def caption(self, position: Any, claim: str, passage: Passage) -> str:
        """A claim as people read it."""
        return claim

    def relabel(self, value: Any, names: Mapping[str, str | None], scheme: Scheme) -> Any:
        """The value with labels renamed. What has a label that becomes None is removed."""
        return self.rebuild({at: claim and names.get(claim, claim) for at, claim in self.claims(value).items()}, scheme)

    def blank(self, passage: Passage, scheme: Scheme) -> Any:
        """The value of an empty column in a sentence that is otherwise annotated, or None if that says nothing."""
        return None

    def irregular(self, value: Any, passage: Passage) -> Iterable[str]:
        """What is wrong with an imported value, as phrases that follow "sentences with"."""
        return ()

    def tally(self, scheme: Scheme) -> "Tally":
        """How its agreement is measured."""
        from hakam_corpus.measuring.tallies import Rated

        return Rated(self.labelling, "nominal", scheme.labels)

    def counted(self, measure: str) -> str:
        """What a measure's count counts, in the plural."""
        return "words"

    def accept(self, value: Any, passage: Passage, scheme: Scheme) -> Any:
        """`validate` for what someone sends, who may have opened the item before a label was renamed."""
        former = {old: new for old, new in scheme.renamed.items() if old not in scheme.labels and new in scheme.labels}
        if former:
            with suppress(AnswerError):
                given = self.validate(value, passage, replace(scheme, labels=[*scheme.labels, *former]))
                value = self.relabel(given, former, scheme)
        return self.validate(value, passage, scheme)

    def finish(self, value: Any, passage: Passage, scheme: Scheme, *, blanks: Collection[Any] | None = None) -> Any:
        """A valid value that leaves nothing out. With `blanks`, "nothing here" is accepted and those may be missing."""
        value = self.accept(value, passage, scheme)
        if required := self.required(passage, scheme):
            claims = self.claims(value)
            if "optional" in scheme.options:
                return self.rebuild({position: claims.get(position) for position in required}, scheme)
            for position, name in required.items():
                if claims.get(position) is None and (blanks is None or not (position in claims or position in blanks)):
                    raise AnswerError(_("Give a value for “%(name)s”.") % {"name": name})
        return value

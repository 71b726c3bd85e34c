"""Refuses a change of a layer that would strand stored annotations, with their count."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Max, Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds import Scheme
from hakam_corpus.progress import Progress
from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation import answers, items
from hakam_projects.annotation.models import Annotation, Key
from hakam_projects.database import pack, unpack
from hakam_projects.projects import labels
from hakam_projects.projects.models import STEP, Layer

MOST_COUNTED = 1000  # of the annotations that stand in the way of a change
STRETCH = 2000  # sentences that are read together
_MOST_SOUGHT = 200  # labels; past these, the database is not asked to look for them


class Newest(NamedTuple):
    """The last ids of annotations and of gold, whose rows never change their values."""

    annotation: int
    gold: int


def newest() -> Newest:
    return Newest(*(model.objects.aggregate(last=Max("id", default=0))["last"] for model in (Annotation, Gold)))


@dataclass
class Check:
    """What a change asks of a layer's current values: that they fit `scheme`, or without one that there are none."""

    layer: Layer
    name: str  # under which answers hold them
    field: str
    cause: str
    scheme: Scheme | None = None
    removed: Sequence[str] = ()  # where only a value with one of these labels can fail

    def everything(self, progress: Progress) -> None:
        count, last = 0, self.layer.task.items.aggregate(last=Max("position", default=0))["last"]
        for start in range(0, last + 1, STRETCH * STEP):
            progress(start / (last + 1))
            count += self._misfits(Newest(0, 0), position__gte=start, position__lt=start + STRETCH * STEP)
            if count > MOST_COUNTED:
                break
        self._refuse(count)

    def since(self, known: Newest, progress: Progress) -> None:
        if sum(newest()) - sum(known) > 10 * STRETCH:  # an import, which is too much to read at once
            self.everything(progress)
        else:
            self._refuse(self._misfits(known))

    def _misfits(self, after: Newest, **within: int) -> int:
        if not self.scheme:
            return sum(1 for _found in self._stored(after, within))
        alike = Counter((text, pack(value)) for text, value in self._stored(after, within))
        count = 0
        for text, ((_ids, value), copies) in zip(
            items.passages([ids for ids, _value in alike]), alike.items(), strict=True
        ):
            try:
                self.scheme.kind.validate(unpack(value), text, self.scheme)
            except AnswerError:
                count += copies
        return count

    def _stored(self, after: Newest, within: dict[str, Any]) -> Iterator[tuple[items.Text, Any]]:
        def of(item: str) -> Q:
            return Q(**{f"{item}__{name}": value for name, value in (within | {"task": self.layer.task_id}).items()})

        def mentions(column: str) -> Q:
            sought = self.removed if len(self.removed) <= _MOST_SOUGHT else ()
            return Q(*(Q(**{f"{column}__contains": labels.mention(label)}) for label in sought), _connector=Q.OR)

        given = answers.submitted().filter(of("assignment__item"), mentions("answer"), id__gt=after.annotation)
        keys = Key.objects.filter(of("item"), task=self.layer.task_id)
        for rows, item in ((given, "assignment__item"), (keys, "item")):
            for sentence, document, answer in rows.values_list(f"{item}__sentence", f"{item}__document", "answer"):
                if self.name in answer:
                    yield (sentence, document), answer[self.name]
        gold = Gold.objects.filter(of("item"), mentions("value"), id__gt=after.gold, layer=self.layer, current=True)
        for sentence, document, value in gold.values_list("item__sentence", "item__document", "value"):
            yield (sentence, document), value

    def _refuse(self, count: int) -> None:
        if count > MOST_COUNTED:
            used = _("This would affect over %(count)d stored annotations.") % {"count": MOST_COUNTED}
            raise ValidationError({self.field: f"{used} {self.cause}"})
        if count:
            used = ngettext(
                "This would affect %(count)d stored annotation.",
                "This would affect %(count)d stored annotations.",
                count,
            )
            raise ValidationError({self.field: f"{used % {'count': count}} {self.cause}"})

"""Which adjudicator has which item, so that two are not given the same."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from hakam_projects.adjudication.models import Hold
from hakam_projects.database import query, timestamp
from hakam_projects.projects.models import Member

HOLD = timedelta(minutes=10)


def held_elsewhere(member: Member) -> QuerySet[Hold]:
    return Hold.objects.filter(until__gt=timezone.now()).exclude(member=member)


def hold(member: Member, item_id: int) -> bool:
    """Whether the item is now this person's."""
    now = timezone.now()
    values = {"item": item_id, "member": member.pk, "now": timestamp(now), "until": timestamp(now + HOLD)}
    sql = """INSERT INTO adjudication_hold (item_id, member_id, until) VALUES (%(item)s, %(member)s, %(until)s)
             ON CONFLICT (item_id) DO UPDATE SET member_id = %(member)s, until = %(until)s
             WHERE adjudication_hold.member_id = %(member)s OR adjudication_hold.until <= %(now)s RETURNING item_id"""
    return bool(query(sql, values))


def keep_holds(member: Member, item_ids: Iterable[int]) -> None:
    """Renew these, and let the others go."""
    member.holds.exclude(item__in=item_ids).delete()
    member.holds.update(until=timezone.now() + HOLD)

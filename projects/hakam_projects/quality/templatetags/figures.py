"""Figures as they stand in tables. They are filters, since 900 includes would take most of a page's time."""

from typing import Any

from django import template
from django.contrib.humanize.templatetags.humanize import intcomma
from django.template.defaultfilters import floatformat
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language_bidi
from django.utils.translation import gettext as _

register = template.Library()
_NOTHING = SafeString('<span class="quiet">–</span>')
_WITH_INTERVAL = '<strong>{}</strong> <small class="quiet">{}</small>'


@register.filter
def signed(value: float, places: int) -> str:
    """A figure that may be negative. In right-to-left text, a bare minus would land after its digits."""
    written = floatformat(value, places)
    return f"\N{LEFT-TO-RIGHT MARK}{written}" if written.startswith("-") and get_language_bidi() else written


@register.filter
def coefficient(figure: dict[str, Any] | None) -> str:
    if not figure:
        return _NOTHING
    if figure.get("reason"):
        return format_html('<span class="quiet" title="{}">{}</span>', _(figure["reason"]), _("undefined"))
    if figure.get("low") is None:
        return format_html("<strong>{}</strong>", signed(figure["value"], 2))
    interval = _("%(low)s to %(high)s") % {end: signed(figure[end], 2) for end in ("low", "high")}
    return format_html(_WITH_INTERVAL, signed(figure["value"], 2), interval)


@register.filter
def share(figure: dict[str, Any] | None) -> str:
    if not figure:
        return _NOTHING
    ends = {end: round(100 * figure[end]) for end in ("low", "high")}
    interval = _("%(low)s to %(high)s, of %(count)s") % (ends | {"count": intcomma(figure["count"])})
    return format_html(_WITH_INTERVAL, f"{round(100 * figure['value'])}%", interval)

from django import template
from django.template.defaultfilters import floatformat
from django.utils.translation import get_language_bidi

register = template.Library()


@register.filter
def signed(value: float, places: int) -> str:
    """A figure that may be negative. In right-to-left text, a bare minus would land after its digits."""
    written = floatformat(value, places)
    return f"\N{LEFT-TO-RIGHT MARK}{written}" if written.startswith("-") and get_language_bidi() else written

"""How forms are drawn. Lists of choices are filters, since two includes for each of 300 people would be slow."""

from html import escape
from typing import Any

from django import template
from django.forms.renderers import TemplatesSetting
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString

register = template.Library()
Groups = list[tuple[str | None, list[dict[str, Any]], int]]  # as in a widget's `optgroups`


class Renderer(TemplatesSetting):
    form_template_name = "parts/form.html"
    field_template_name = "parts/field.html"


def _attributes(choice: dict[str, Any]) -> str:
    return "".join(
        f" {name}" if value is True else f' {name}="{escape(str(value))}"'
        for name, value in {"value": str(choice["value"]), **choice["attrs"]}.items()
        if value is not False
    )


@register.filter
def options(groups: Groups) -> SafeString:
    written = []
    for heading, choices, _index in groups:
        own = "".join(f"<option{_attributes(each)}>{conditional_escape(each['label'])}</option>" for each in choices)
        written.append(f'<optgroup label="{escape(str(heading))}">{own}</optgroup>' if heading else own)
    return SafeString("\n".join(written))


def _checkbox(choice: dict[str, Any]) -> str:
    target = f' for="{escape(choice["attrs"]["id"])}"' if "id" in choice["attrs"] else ""
    box = f'<input type="checkbox" name="{escape(choice["name"])}"{_attributes(choice)}>'
    return f"<div><label{target}>{box} {conditional_escape(choice['label'])}</label></div>"


@register.filter
def checkboxes(groups: Groups) -> SafeString:
    written = []
    for heading, choices, _index in groups:
        own = "".join(map(_checkbox, choices))
        written.append(f"<div><label>{conditional_escape(heading)}</label>{own}</div>" if heading else own)
    return SafeString("\n".join(written))

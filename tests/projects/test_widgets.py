import pytest
from django import forms
from django.forms.renderers import DjangoTemplates
from django.test.html import parse_html

CHOICES = [("", "Any"), ('a"<b>', "<i>A & B"), (12345, "Many"), ('"Group', [("c", "C"), ("d", "D")])]


@pytest.mark.parametrize("widget", [forms.Select, forms.SelectMultiple, forms.CheckboxSelectMultiple])
@pytest.mark.parametrize("value", [None, 'a"<b>', ["d", 12345]])
@pytest.mark.parametrize("attrs", [{}, {"id": "who", "class": "wide", "disabled": True}])
def test_lists_of_choices_come_out_as_djangos_own(widget, value, attrs):
    own, stock = (widget(attrs, CHOICES).render("who", value, renderer=each) for each in (None, DjangoTemplates()))
    assert own != stock and parse_html(own) == parse_html(stock)

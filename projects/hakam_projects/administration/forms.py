from django import forms
from django.utils.translation import gettext_lazy as _

from hakam_projects.accounts.models import User


class AccountForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["username", "email"]
        labels = {"email": _("Mail address, if you like")}
        help_texts = {"username": _("Letters and digits, without spaces.")}
        widgets = {name: forms.TextInput({"autocomplete": "off"}) for name in fields}

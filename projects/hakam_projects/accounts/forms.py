from typing import Any

from django.contrib.auth.forms import UserCreationForm
from django.forms import ModelForm
from django.utils.translation import gettext_lazy as _

from hakam_projects.accounts.models import User


class SignUpForm(UserCreationForm):
    class Meta(UserCreationForm.Meta):
        model = User
        help_texts = {"username": _("Letters and digits, without spaces. Others in your projects will see it.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = _("At least 8 characters, and not a common one.")
        self.fields["password2"].help_text = ""


class AddressForm(ModelForm):
    class Meta:
        model = User
        fields = ["email"]
        help_texts = {"email": _("Alerts from the projects that you lead go here, if this server can send mail.")}

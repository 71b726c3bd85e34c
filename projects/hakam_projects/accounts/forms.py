from typing import Any

from django.conf import settings
from django.contrib.auth import authenticate
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.core.exceptions import ValidationError
from django.forms import EmailField, Form, ModelForm
from django.utils.translation import gettext_lazy as _

from hakam_projects.accounts import identities, throttling
from hakam_projects.accounts.models import User


class SignInForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        name, password = self.cleaned_data.get("username"), self.cleaned_data.get("password")
        if not (name and password and self.request):
            return self.cleaned_data
        if not throttling.allows(self.request, name):
            cause = _("There have been too many wrong passwords for this name. Try again in %(minutes)d minutes.")
            raise ValidationError(cause % {"minutes": throttling.MINUTES}, "throttled")
        self.user_cache = authenticate(self.request, username=name, password=password)
        if self.user_cache is None and settings.HAKAM_LDAP:
            from hakam_projects.accounts import directory

            if person := directory.check(name, password):
                self.user_cache = identities.admit(person, self.data.get("next", ""))
        if self.user_cache is None:
            raise self.get_invalid_login_error()
        throttling.forgive(name, self.request)
        return self.cleaned_data


class ForgottenForm(Form):
    email = EmailField(label=_("Your mail address"), max_length=254)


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
        help_texts = {"email": _("For a forgotten password and for alerts, if this server can send mail.")}

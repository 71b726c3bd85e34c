"""The pages that let someone in."""

from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from hakam_projects.accounts import identities, mailing, throttling
from hakam_projects.accounts.forms import ForgottenForm, SignInForm
from hakam_projects.accounts.models import User
from hakam_projects.jobs.queue import enqueue
from hakam_projects.refusals import refusals_as_messages

MOST_MAILS = 3  # to one address, in the time that attempts are remembered


class SignIn(views.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def form_valid(self, form: Any) -> HttpResponse:
        self.request.session.clear_expired()  # nothing else would, in years
        return super().form_valid(form)

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        response.status_code = 429 if form.has_error("__all__", "throttled") else 200
        return response


class ChoosePassword(views.PasswordResetConfirmView):
    template_name = "accounts/choose_password.html"
    post_reset_login = True
    success_url = reverse_lazy("home")

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None

    def form_valid(self, form: Any) -> HttpResponse:
        throttling.forgive(form.user.username)
        return super().form_valid(form)


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    form = ForgottenForm(request.POST or None) if mailing.possible() else None
    if form and form.is_valid():
        email = form.cleaned_data["email"]
        if throttling.allows(request, f"mail:{email}", MOST_MAILS):
            for user in User.objects.filter(email__iexact=email, is_active=True):
                # A password of Hakam's own would outlive a university account that has been closed.
                if user.has_usable_password() or not user.identities.exists():
                    enqueue("password link", user.pk)
        messages.success(request, _("If an account with a password has that address, a link is on its way."))
        return redirect("sign-in")
    return render(request, "accounts/forgotten.html", {"form": form})


@login_not_required
def to_university(request: HttpRequest) -> HttpResponse:
    if not settings.HAKAM_OIDC:
        raise Http404
    from hakam_projects.accounts import openid

    wanted = request.GET.get("next", "")
    request.session["going_to"] = wanted if wanted[:1] == "/" and url_has_allowed_host_and_scheme(wanted, None) else "/"
    request.session["connecting"] = request.method == "POST" and request.user.is_authenticated
    with refusals_as_messages(request):
        address = openid.begin(request)["Location"]
        # The content security policy lets no form lead to another site, even by a redirect.
        return render(request, "accounts/leaving.html", {"address": address}) if request.POST else redirect(address)
    return redirect("sign-in")


@login_not_required
def from_university(request: HttpRequest) -> HttpResponse:
    if not settings.HAKAM_OIDC:
        raise Http404
    from hakam_projects.accounts import openid

    user = request.user if request.session.pop("connecting", False) else None
    with refusals_as_messages(request):
        person, going_to = openid.finish(request), request.session.pop("going_to", "/")
        if isinstance(user, User):
            identities.connect(user, person)
            messages.success(request, _("You can now sign in with your university account."))
            return redirect("account")
        auth.login(request, identities.admit(person, going_to))
        return redirect(going_to)
    return redirect("account" if user else "sign-in")

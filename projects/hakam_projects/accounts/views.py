from typing import cast

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from hakam_projects.accounts import links, tokens
from hakam_projects.accounts.forms import AddressForm, SignUpForm
from hakam_projects.accounts.models import User


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    form = SignUpForm(request.POST or None, instance=User(is_superuser=True, is_staff=True))
    with transaction.atomic():
        if not links.opens_setup(token):
            return render(request, "accounts/spent_link.html", status=404)
        if form.is_valid():
            auth.login(request, form.save())
            return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})


def account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    mailing = "email" in request.POST
    address = AddressForm(request.POST if mailing else None, instance=User.objects.get(pk=user.pk))
    if address.is_valid():
        address.instance.save(update_fields=["email"])
        messages.success(request, _("Saved."))
        return redirect("account")
    form = PasswordChangeForm(user, None if mailing else request.POST or None)
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        messages.success(request, _("Your password has been changed."))
        return redirect("account")
    return render(
        request, "accounts/account.html", {"form": form, "address": address, "tokens": user.tokens.order_by("id")}
    )


@require_POST
@never_cache
def new_token(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/token.html", {"secret": tokens.issue(cast(User, request.user))})


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(cast(User, request.user).tokens, pk=token_id).delete()
    messages.success(request, _("The token has been revoked."))
    return redirect("account")

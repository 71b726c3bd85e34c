from django.contrib.auth import views as auth
from django.urls import path, reverse_lazy

from hakam_projects.accounts import links, views

choose_password = auth.PasswordResetConfirmView.as_view(
    template_name="accounts/choose_password.html", post_reset_login=True, success_url=reverse_lazy("home")
)

pages = [
    path("sign-in/", auth.LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path(links.SETUP.format(token="<token>"), views.setup, name="setup"),
    path(links.PASSWORD.format(uidb64="<uidb64>", token="<token>"), choose_password, name="choose-password"),
    path("account/", views.account, name="account"),
    path("account/tokens/", views.new_token, name="new-token"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
]

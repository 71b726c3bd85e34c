from django.contrib.auth import views as auth
from django.urls import path

from hakam_projects.accounts import language, links, signing_in, views

choose_password = signing_in.ChoosePassword.as_view()

pages = [
    path("sign-in/", signing_in.SignIn.as_view(), name="sign-in"),
    path("sign-in/forgotten/", signing_in.forgotten, name="forgotten"),
    path("sign-in/university/", signing_in.to_university, name="oidc"),
    path("sign-in/university/return/", signing_in.from_university, name="oidc-return"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path(links.SETUP.format(token="<token>"), views.setup, name="setup"),
    path(links.PASSWORD.format(uidb64="<uidb64>", token="<token>"), choose_password, name="choose-password"),
    path("language/", language.choose, name="language"),
    path("account/", views.account, name="account"),
    path("account/tokens/", views.new_token, name="new-token"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
]

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class AccountsConfig(AppConfig):
    name = "hakam_projects.accounts"

    def ready(self) -> None:
        from hakam_projects.accounts import language

        user_logged_in.connect(language.adopt)

from django.apps import AppConfig
from django.utils.translation import gettext

from hakam_corpus import translation


class ProjectsConfig(AppConfig):
    name = "hakam_projects.projects"

    def ready(self) -> None:
        translation.use(gettext)

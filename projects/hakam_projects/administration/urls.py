from django.urls import path

from hakam_projects.administration import views

pages = [
    path("health/", views.health, name="health"),
    path("ready/", views.ready, name="ready"),
    path("administration/", views.server, name="administration"),
    path("administration/jobs/<int:job>/retry/", views.retry, name="retry-job"),
    path("administration/accounts/", views.accounts, name="administer-accounts"),
    path("administration/accounts/<int:account>/", views.account, name="administer-account"),
    path("administration/log/", views.whole_log, name="audit-log"),
    path("p/<slug:slug>/log/", views.project_log, name="project-log"),
]

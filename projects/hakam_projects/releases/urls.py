from django.urls import path

from hakam_projects.releases import api, views

pages = [
    path("p/<slug:slug>/check/", views.check, name="corpus-check"),
    path("p/<slug:slug>/releases/", views.releases, name="releases"),
    path("p/<slug:slug>/releases/<int:release_id>/", views.release, name="release"),
]
calls = [
    path("projects/<slug:slug>/check/", api.check, name="api-corpus-check"),
    path("projects/<slug:slug>/check/aside/", api.aside, name="api-aside"),
    path("projects/<slug:slug>/releases/", api.releases, name="api-releases"),
    path("projects/<slug:slug>/releases/<int:release_id>/", api.release, name="api-release"),
    path("projects/<slug:slug>/releases/<int:release_id>/file/", api.download, name="api-release-file"),
    path("projects/<slug:slug>/releases/<int:release_id>/trials/", api.trial, name="api-trial"),
]

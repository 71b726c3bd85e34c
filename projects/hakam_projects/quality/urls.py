from django.urls import path

from hakam_projects.quality import api

calls = [
    path("projects/<slug:slug>/status/", api.status, name="api-status"),
    path("projects/<slug:slug>/agreement/", api.agreement, name="api-agreement"),
]

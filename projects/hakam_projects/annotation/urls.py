from django.urls import path

from hakam_projects.annotation import api, views

pages = [
    path("p/<slug:slug>/annotate/<int:task_id>/", views.annotate, name="annotate"),
    path("p/<slug:slug>/work/", views.own_work, name="own-work"),
    path("p/<slug:slug>/skipped/", views.skipped, name="skipped"),
]
calls = [
    path("assignments/<int:assignment_id>/submit/", api.submit, name="api-submit"),
    path("assignments/<int:assignment_id>/draft/", api.draft, name="api-draft"),
    path("assignments/<int:assignment_id>/skip/", api.skip, name="api-skip"),
    path("assignments/<int:assignment_id>/", api.assignment, name="api-assignment"),
    path("projects/<slug:slug>/next/", api.next_assignment, name="api-next"),
    path("projects/<slug:slug>/assignments/", api.earlier, name="api-assignments"),
]

from django.urls import path

from hakam_projects.guidelines import api, views

pages = [
    path("p/<slug:slug>/guidelines/", views.read, name="guidelines"),
    path("p/<slug:slug>/guidelines/edit/", views.edit, name="edit-guidelines"),
]
calls = [path("projects/<slug:slug>/guidelines/", api.guidelines, name="api-guidelines")]

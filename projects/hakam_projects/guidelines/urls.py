from django.urls import path

from hakam_projects.guidelines import api, views

pages = [
    path("p/<slug:slug>/guidelines/", views.read, name="guidelines"),
    path("p/<slug:slug>/guidelines/<int:version>/", views.read, name="earlier-guidelines"),
    path("p/<slug:slug>/guidelines/edit/", views.edit, name="edit-guidelines"),
    path("p/<slug:slug>/guidelines/edit/<int:layer_id>/", views.edit_note, name="label-guidelines"),
    path("p/<slug:slug>/guidelines/images/<int:image_id>/", views.image, name="image"),
]
calls = [
    path("projects/<slug:slug>/guidelines/", api.guidelines, name="api-guidelines"),
    path("projects/<slug:slug>/guidelines/draft/", api.draft, name="api-guidelines-draft"),
    path("projects/<slug:slug>/guidelines/acknowledge/", api.acknowledge, name="api-acknowledge"),
    path("projects/<slug:slug>/guidelines/images/", api.upload, name="api-images"),
]

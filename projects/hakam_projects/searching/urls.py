from django.urls import path

from hakam_projects.searching import api, views

pages = [
    path("p/<slug:slug>/search/", views.search, name="search"),
    path("p/<slug:slug>/consistency/", views.inconsistencies, name="consistency"),
    path("p/<slug:slug>/consistency/<int:layer_id>/", views.inconsistencies, name="layer-consistency"),
]
calls = [
    path("projects/<slug:slug>/search/", api.search, name="api-search"),
    path("projects/<slug:slug>/layers/<int:layer_id>/consistency/", api.inconsistencies, name="api-consistency"),
]

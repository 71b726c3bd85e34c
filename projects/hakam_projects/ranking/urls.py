from django.urls import path

from hakam_projects.ranking import api, views

pages = [
    path("p/<slug:slug>/ranking/", views.ranking, name="ranking"),
    path("p/<slug:slug>/ranking/<int:layer_id>/", views.ranking, name="layer-ranking"),
    path("p/<slug:slug>/ranking/<int:layer_id>/score/", views.score, name="score-ranking"),
    path("p/<slug:slug>/ranking/design/", views.design, name="ranking-design"),
]
calls = [
    path("projects/<slug:slug>/study/", api.study, name="api-study"),
    path("projects/<slug:slug>/design/", api.design, name="api-design"),
    path("projects/<slug:slug>/design/tuples.csv", api.tuples, name="api-tuples"),
    path("projects/<slug:slug>/layers/<int:layer_id>/scores/", api.scores, name="api-scores"),
    path("projects/<slug:slug>/layers/<int:layer_id>/scores/<str:file>", api.download, name="api-scores-file"),
]

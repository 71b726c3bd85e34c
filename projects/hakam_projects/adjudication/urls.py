from django.urls import path

from hakam_projects.adjudication import api, views

pages = [path("p/<slug:slug>/adjudicate/", views.adjudicate, name="adjudicate")]
calls = [
    path("projects/<slug:slug>/disputes/next/", api.next_dispute, name="api-next-dispute"),
    path("projects/<slug:slug>/disputes/<int:item_id>/", api.dispute, name="api-dispute"),
    path("projects/<slug:slug>/disputes/<int:item_id>/decide/", api.decide, name="api-decide"),
]

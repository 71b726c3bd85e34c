from django.urls import path

from hakam_projects.quality import api, views

pages = [
    path("p/<slug:slug>/agreement/", views.figures, name="agreement"),
    path("p/<slug:slug>/agreement/<int:layer_id>/", views.figures, name="layer-agreement"),
    path("p/<slug:slug>/agreement/<int:layer_id>/items/", views.confused, name="agreement-items"),
    path("p/<slug:slug>/agreement/<int:layer_id>/<str:file>", views.download, name="agreement-file"),
]
calls = [
    path("projects/<slug:slug>/status/", api.status, name="api-status"),
    path("projects/<slug:slug>/agreement/", api.agreement, name="api-agreement"),
    path("projects/<slug:slug>/agreement/<int:layer_id>/items/", api.confused, name="api-agreement-items"),
]

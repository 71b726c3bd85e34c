from django.urls import path

from hakam_projects.discussion import api, views

pages = [
    path("p/<slug:slug>/cases/", views.cases, name="cases"),
    path("p/<slug:slug>/cases/<int:thread_id>/", views.turn, name="case"),
    path("p/<slug:slug>/flagged/<int:assignment_id>/dismiss/", views.unflag, name="unflag"),
]
calls = [
    path("assignments/<int:assignment_id>/flag/", api.flag_assignment, name="api-flag"),
    path("projects/<slug:slug>/items/<int:item_id>/flag/", api.flag_item, name="api-flag-item"),
    path("projects/<slug:slug>/threads/", api.thread_list, name="api-threads"),
    path("projects/<slug:slug>/threads/<int:thread_id>/", api.turn, name="api-thread"),
    path("projects/<slug:slug>/agenda/", api.meeting, name="api-agenda"),
    path("projects/<slug:slug>/flagged/<int:assignment_id>/", api.flagged, name="api-flagged"),
]

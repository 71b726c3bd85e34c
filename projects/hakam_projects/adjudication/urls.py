from django.urls import path

from hakam_projects.adjudication import api, views

pages = [
    path("p/<slug:slug>/adjudicate/", views.adjudicate, name="adjudicate"),
    path("p/<slug:slug>/disputes/", views.waiting, name="disputes"),
    path("p/<slug:slug>/patterns/<int:pattern>/", views.concordance, name="concordance"),
    path("p/<slug:slug>/batches/<int:batch_id>/undo/", views.undo, name="undo-batch"),
    path("p/<slug:slug>/items/<int:item_id>/", views.history, name="history"),
    path("p/<slug:slug>/feedback/", views.own_feedback, name="feedback"),
]
calls = [
    path("projects/<slug:slug>/disputes/", api.waiting, name="api-disputes"),
    path("projects/<slug:slug>/disputes/next/", api.next_dispute, name="api-next-dispute"),
    path("projects/<slug:slug>/disputes/holds/", api.holds, name="api-holds"),
    path("projects/<slug:slug>/disputes/<int:item_id>/", api.dispute, name="api-dispute"),
    path("projects/<slug:slug>/disputes/<int:item_id>/decide/", api.decide, name="api-decide"),
    path("projects/<slug:slug>/disputes/<int:item_id>/refer/", api.refer, name="api-refer"),
    path("projects/<slug:slug>/items/<int:item_id>/history/", api.history, name="api-history"),
    path("projects/<slug:slug>/items/<int:item_id>/revert/", api.revert, name="api-revert"),
    path("projects/<slug:slug>/patterns/<int:pattern>/", api.concordance, name="api-concordance"),
    path("projects/<slug:slug>/patterns/<int:pattern>/precedent/", api.precedent, name="api-precedent"),
    path("projects/<slug:slug>/batches/<int:batch_id>/undo/", api.undo, name="api-undo-batch"),
    path("projects/<slug:slug>/decisions.<slug:extension>", api.decisions_file, name="api-decisions"),
    path("projects/<slug:slug>/feedback/", api.own_feedback, name="api-feedback"),
]

from django.urls import path

from hakam_projects.mending import api, views

pages = [
    path("p/<slug:slug>/settings/layers/<int:layer_id>/relabel/", views.relabel, name="relabel"),
    path("p/<slug:slug>/settings/mends/<int:mend_id>/", views.mend, name="mend"),
    path("p/<slug:slug>/text/", views.sentences, name="sentences"),
    path("p/<slug:slug>/text/<int:sentence_id>/", views.sentence, name="sentence"),
]
calls = [
    path("projects/<slug:slug>/layers/<int:layer_id>/relabel/", api.relabel, name="api-relabel"),
    path("projects/<slug:slug>/mends/<int:mend_id>/", api.mend, name="api-mend"),
    path("projects/<slug:slug>/sentences/", api.sentences, name="api-sentences"),
    path("projects/<slug:slug>/sentences/<int:sentence_id>/mend/", api.mend_sentence, name="api-mend-sentence"),
]

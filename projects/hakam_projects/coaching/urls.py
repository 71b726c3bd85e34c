from django.urls import path

from hakam_projects.coaching import api, views

pages = [
    path("p/<slug:slug>/team/", views.team, name="team"),
    path("p/<slug:slug>/team/<int:member_id>/", views.person, name="person"),
    path("p/<slug:slug>/training/<int:task_id>/", views.training, name="training"),
    path("p/<slug:slug>/pilot/<int:task_id>/", views.pilot, name="pilot"),
    path("p/<slug:slug>/rules/<int:task_id>/", views.rules, name="rules"),
    path("p/<slug:slug>/items/<int:item_id>/use/", views.use, name="use-item"),
    path("p/<slug:slug>/guidelines/effect/", views.revision, name="guidelines-effect"),
    path("p/<slug:slug>/guidelines/effect/<int:layer_id>/", views.revision, name="layer-guidelines-effect"),
    path("p/<slug:slug>/alerts/<int:alert_id>/dismiss/", views.dismiss, name="dismiss-alert"),
]
calls = [
    path("projects/<slug:slug>/tasks/<int:task_id>/keys/", api.keys, name="api-keys"),
    path("projects/<slug:slug>/keys/<int:key_id>/", api.key, name="api-key"),
    path("projects/<slug:slug>/items/<int:item_id>/use/", api.use, name="api-use-item"),
    path("projects/<slug:slug>/tasks/<int:task_id>/pilot/", api.pilot, name="api-pilot"),
    path("projects/<slug:slug>/tasks/<int:task_id>/rules/", api.rules, name="api-rules"),
    path("projects/<slug:slug>/tasks/<int:task_id>/screening/", api.screen, name="api-screening"),
    path("projects/<slug:slug>/layers/<int:layer_id>/resend/", api.resend, name="api-resend"),
    path("projects/<slug:slug>/team/", api.team, name="api-team"),
    path("projects/<slug:slug>/team/<int:member_id>/", api.standing, name="api-standing"),
    path("projects/<slug:slug>/alerts/", api.alert_list, name="api-alerts"),
    path("projects/<slug:slug>/alerts/<int:alert_id>/", api.alert, name="api-alert"),
]

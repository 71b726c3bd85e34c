from django.urls import path

from hakam_projects.workspace import api, background_views, settings_views, views

pages = [
    path("", views.home, name="home"),
    path("new/", views.new_project, name="new-project"),
    path("new/potato/", views.new_study, name="new-study"),
    path("demo/", views.make_demo, name="demo"),
    path("p/<slug:slug>/", views.dashboard, name="dashboard"),
    path("p/<slug:slug>/settings/", settings_views.project_settings, name="settings"),
    path("p/<slug:slug>/settings/tasks/<int:task_id>/", settings_views.task, name="task"),
    path("p/<slug:slug>/settings/layers/new/", settings_views.new_layer, name="new-layer"),
    path("p/<slug:slug>/settings/layers/<int:layer_id>/", settings_views.layer, name="layer"),
    path("p/<slug:slug>/settings/delete/", settings_views.delete, name="delete-project"),
    path("p/<slug:slug>/jobs/", background_views.bars, name="jobs"),
    path("p/<slug:slug>/jobs/<int:job_id>/cancel/", background_views.cancel, name="cancel-job"),
]
calls = [
    path("projects/", api.project_list, name="api-projects"),
    path("studies/", api.studies, name="api-studies"),
    path("projects/<slug:slug>/", api.project_detail, name="api-project"),
    path("projects/<slug:slug>/tasks/<int:task_id>/", api.task, name="api-task"),
    path("projects/<slug:slug>/layers/", api.layers, name="api-layers"),
    path("projects/<slug:slug>/layers/<int:layer_id>/", api.layer, name="api-layer"),
    path("projects/<slug:slug>/jobs/", background_views.job_list, name="api-jobs"),
    path("projects/<slug:slug>/jobs/<int:job_id>/", background_views.job, name="api-job"),
]

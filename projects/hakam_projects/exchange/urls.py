from django.urls import path

from hakam_projects.exchange import api, views

pages = [
    path("p/<slug:slug>/import/", views.imports, name="imports"),
    path("p/<slug:slug>/import/<int:import_id>/", views.import_detail, name="import"),
    path("p/<slug:slug>/export/", views.exports, name="exports"),
    path("p/<slug:slug>/export/<int:export_id>/", views.export_detail, name="export"),
    path("p/<slug:slug>/export/<int:export_id>/file/", views.download, name="download"),
]
calls = [
    path("projects/<slug:slug>/items/", api.item_list, name="api-items"),
    path("projects/<slug:slug>/imports/", api.imports, name="api-imports"),
    path("projects/<slug:slug>/imports/<int:import_id>/", api.import_detail, name="api-import"),
    path("projects/<slug:slug>/exports/", api.exports, name="api-exports"),
    path("projects/<slug:slug>/exports/<int:export_id>/", api.export_detail, name="api-export"),
    path("projects/<slug:slug>/exports/<int:export_id>/file/", api.download, name="api-download"),
]

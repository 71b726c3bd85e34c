from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from hakam.locale.views import Scripts
from hakam.schema import SchemaGenerator
from hakam_projects.accounts import urls as accounts
from hakam_projects.adjudication import urls as adjudication
from hakam_projects.administration import urls as administration
from hakam_projects.annotation import urls as annotation
from hakam_projects.coaching import urls as coaching
from hakam_projects.discussion import urls as discussion
from hakam_projects.exchange import urls as exchange
from hakam_projects.guidelines import urls as guidelines
from hakam_projects.mending import urls as mending
from hakam_projects.projects import urls as projects
from hakam_projects.quality import urls as quality
from hakam_projects.ranking import urls as ranking
from hakam_projects.releases import urls as releases
from hakam_projects.searching import urls as searching
from hakam_projects.workspace import urls as workspace

calls = [
    *annotation.calls,
    *adjudication.calls,
    *workspace.calls,
    *projects.calls,
    *guidelines.calls,
    *quality.calls,
    *searching.calls,
    *exchange.calls,
    *mending.calls,
    *ranking.calls,
    *releases.calls,
    *coaching.calls,
    *discussion.calls,
    path("schema/", SpectacularAPIView.as_view(generator_class=SchemaGenerator), name="api-schema"),
    path(
        "docs/",
        SpectacularSwaggerSplitView.as_view(url_name="api-schema", template_name="administration/api.html"),
        name="api-docs",
    ),
]
catalog = cache_control(private=True, max_age=600)(gzip_page(Scripts.as_view()))

handler404 = "hakam.middleware.not_found"
handler500 = "hakam.middleware.server_error"

urlpatterns = [
    path("api/v1/", include(calls)),
    path("translations.js", login_not_required(catalog), name="translations"),
    *workspace.pages,
    *annotation.pages,
    *adjudication.pages,
    *quality.pages,
    *searching.pages,
    *projects.pages,
    *guidelines.pages,
    *exchange.pages,
    *mending.pages,
    *ranking.pages,
    *releases.pages,
    *coaching.pages,
    *discussion.pages,
    *accounts.pages,
    *administration.pages,
]

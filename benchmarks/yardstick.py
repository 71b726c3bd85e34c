"""Hakam's URLs with one more view: a bare authenticated DRF view that inserts a row and claims another."""

from collections.abc import Callable

from django.db import connection, models, transaction
from django.http import HttpRequest, HttpResponse
from django.test.utils import CaptureQueriesContext
from django.urls import path
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from hakam import urls


class Row(models.Model):
    free = models.BooleanField(default=False)
    answer = models.JSONField(null=True)

    class Meta:
        app_label = "yardstick"
        indexes = [models.Index(fields=["id"], condition=models.Q(free=True), name="free_rows")]


@api_view(["POST"])
def bare(request: Request) -> Response:
    with transaction.atomic():
        Row.objects.create(answer=request.data)
        claimed = Row.objects.select_for_update(skip_locked=True).filter(free=True).order_by("id")[0]
        Row.objects.filter(pk=claimed.pk).update(free=False)
    return Response({"id": claimed.pk})


def create_table() -> None:
    with connection.schema_editor() as editor:
        editor.create_model(Row)
    Row.objects.bulk_create(Row(free=True) for _ in range(50_000))


def counting(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def counted(request: HttpRequest) -> HttpResponse:
        if "HTTP_COUNT" not in request.META:
            return respond(request)
        with CaptureQueriesContext(connection) as queries:
            response = respond(request)
        response["Queries"] = len(queries)
        return response

    return counted


urlpatterns = [path("api/v1/bare/", bare), *urls.urlpatterns]

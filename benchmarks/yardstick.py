"""Hakam's WSGI application with one more view: a bare authenticated DRF view that inserts a row and claims another."""

from django.db import connection, models, transaction
from django.urls import path
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from hakam.urls import urlpatterns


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


urlpatterns.insert(0, path("api/v1/bare/", bare))

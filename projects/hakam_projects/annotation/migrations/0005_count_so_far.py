from typing import Any

from django.db import migrations
from django.db.models import Max


def count(apps: Any, schema_editor: Any) -> None:
    for project in apps.get_model("projects", "Project").objects.annotate(last=Max("guidelines__version", default=0)):
        project.guideline_version = project.last
        project.save(update_fields=["guideline_version"])
        project.members.filter(assignments__isnull=False).update(acknowledged=project.last)
    for standing in apps.get_model("annotation", "Standing").objects.all():
        standing.taken = standing.member.assignments.filter(item__task=standing.task_id).count()
        standing.save(update_fields=["taken"])


class Migration(migrations.Migration):
    dependencies = [("annotation", "0004_quality_control"), ("guidelines", "0002_quality_control")]
    operations = [migrations.RunPython(count, migrations.RunPython.noop)]

from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef


def list_disputes(apps: Any, schema_editor: Any) -> None:
    """Consensus lists the disputes of items that are marked as pending."""
    gold, item = apps.get_model("adjudication", "Gold"), apps.get_model("annotation", "Item")
    later = gold.objects.filter(item=OuterRef("item"), layer=OuterRef("layer"), pk__gt=OuterRef("pk"))
    gold.objects.filter(~Exists(later), current=False, how="adjudicated", item__state="disputed").update(kept=True)
    item.objects.filter(version__gt=0).update(pending=True)
    job = apps.get_model("jobs", "Job")
    projects = apps.get_model("projects", "Project").objects.values_list("id", flat=True)
    job.objects.bulk_create([job(kind="refresh", subject=key) for key in projects], ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("adjudication", "0002_adjudicating"), ("jobs", "0001_initial")]
    operations = [migrations.RunPython(list_disputes, migrations.RunPython.noop)]

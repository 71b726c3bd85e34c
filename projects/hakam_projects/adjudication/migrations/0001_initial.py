import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import hakam_projects.database


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Gold",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("value", hakam_projects.database.PackedField()),
                ("current", models.BooleanField(default=True)),
                (
                    "how",
                    models.CharField(
                        choices=[
                            ("unanimous", "Unanimous"),
                            ("single", "Single"),
                            ("adjudicated", "Adjudicated"),
                            ("imported", "Imported"),
                        ],
                        max_length=12,
                    ),
                ),
                ("sources", hakam_projects.database.PackedField(default=list)),
                ("reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "decided_by",
                    models.ForeignKey(
                        db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, to="projects.member"
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="gold", to="annotation.item"
                    ),
                ),
                (
                    "layer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="gold", to="projects.layer"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("current", True)), fields=("item", "layer"), name="one_current_gold"
                    )
                ],
            },
        ),
    ]

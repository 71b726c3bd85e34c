import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import hakam_projects.database
import hakam_projects.projects.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=60, unique=True, verbose_name="short name")),
                ("name", models.CharField(max_length=120, verbose_name="name")),
                (
                    "language",
                    models.CharField(
                        blank=True,
                        help_text="A code, such as uz, ru, ar or en.",
                        max_length=20,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Za-z]{2,3}(-[A-Za-z0-9]+)*\\Z", "Give a language code, such as uz or en."
                            )
                        ],
                        verbose_name="language of the texts",
                    ),
                ),
                (
                    "self_adjudication",
                    models.BooleanField(
                        default=False, verbose_name="People may adjudicate items that they answered themselves"
                    ),
                ),
                (
                    "trend_step",
                    models.PositiveIntegerField(
                        default=100,
                        validators=[
                            django.core.validators.MinValueValidator(5),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="compared items for each point of the agreement trend",
                    ),
                ),
                ("archived", models.BooleanField(default=False)),
                ("deleted", models.BooleanField(default=False)),
                ("carried", models.JSONField(blank=True, default=list)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Origin",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.TextField()),
                ("sha256", models.CharField(max_length=64)),
                ("address", models.TextField(blank=True)),
                ("version", models.TextField(blank=True)),
                ("licence", models.TextField(blank=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="origins", to="projects.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=160)),
                ("lead", models.BooleanField(default=False)),
                ("adjudicator", models.BooleanField(default=False)),
                ("annotator", models.BooleanField(default=False)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="members", to="projects.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("annotator", "Annotator"), ("adjudicator", "Adjudicator"), ("lead", "Lead")],
                        max_length=12,
                        verbose_name="role",
                    ),
                ),
                ("secret", models.CharField(max_length=40, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="invitations", to="projects.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FormerText",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fingerprint", models.BigIntegerField()),
                ("name", models.TextField(blank=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="former_texts", to="projects.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField(blank=True)),
                (
                    "boundary",
                    models.CharField(choices=[("marked", "marked"), ("row", "row"), ("none", "none")], max_length=6),
                ),
                ("fingerprint", models.BigIntegerField()),
                ("fields", hakam_projects.database.PackedField(default=dict)),
                ("after", models.TextField(blank=True)),
                ("last_word_id", models.PositiveIntegerField(default=0)),
                (
                    "origin",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="documents", to="projects.origin"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="documents",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sentence",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveBigIntegerField()),
                ("edition", models.PositiveIntegerField(default=0)),
                ("name", models.TextField(blank=True)),
                ("text", models.TextField()),
                ("before", models.TextField(blank=True)),
                ("start", models.PositiveIntegerField()),
                ("key", models.TextField()),
                ("words", hakam_projects.projects.models.WordsField()),
                ("markup", hakam_projects.projects.models.MarkupField()),
                ("fingerprint", models.BigIntegerField()),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sentences", to="projects.document"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="sentences",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        max_length=60,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A\\w(?:[\\w '’-]*\\w)?\\Z",
                                "Use letters, digits, spaces and hyphens, and begin and end with a letter or digit.",
                            )
                        ],
                        verbose_name="name",
                    ),
                ),
                (
                    "size",
                    models.CharField(
                        choices=[("sentence", "A sentence"), ("document", "A whole row, line or document")],
                        default="sentence",
                        max_length=10,
                        verbose_name="one item is",
                    ),
                ),
                (
                    "overlap",
                    models.PositiveSmallIntegerField(
                        default=2,
                        help_text="Two or more let you measure agreement. With one, each answer becomes gold as it is.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                        verbose_name="annotators per item",
                    ),
                ),
                ("restricted", models.BooleanField(default=False, verbose_name="Only the annotators ticked below")),
                (
                    "suggestions",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("imported", "From a file imported as suggestions"),
                            ("frequent", "Each word's most frequent analysis in the gold"),
                        ],
                        help_text="Agreement is then also shown for the answers given without them.",
                        max_length=10,
                        verbose_name="suggestions",
                    ),
                ),
                ("shows", hakam_projects.database.PackedField(blank=True, default=list)),
                ("synced", models.BooleanField(default=False)),
                (
                    "annotators",
                    models.ManyToManyField(
                        blank=True, related_name="tasks", to="projects.member", verbose_name="annotators"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tasks", to="projects.project"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Layer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        help_text="Also its column or key in files.",
                        max_length=60,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A\\w(?:[\\w '’-]*\\w)?\\Z",
                                "Use letters, digits, spaces and hyphens, and begin and end with a letter or digit.",
                            )
                        ],
                        verbose_name="name",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=hakam_projects.projects.models.kind_choices, max_length=20, verbose_name="kind"
                    ),
                ),
                ("labels", hakam_projects.database.PackedField(blank=True, default=list)),
                ("options", hakam_projects.database.PackedField(blank=True, default=list)),
                ("renamed", hakam_projects.database.PackedField(blank=True, default=dict)),
                ("former_names", hakam_projects.database.PackedField(blank=True, default=list)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="layers", to="projects.project"
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="layers",
                        to="projects.task",
                        verbose_name="task",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("project", "user"), name="one_membership"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_member_name"),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(fields=["project", "fingerprint"], name="documents_by_text"),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(fields=["project", "fingerprint"], name="sentences_by_text"),
        ),
        migrations.AddConstraint(
            model_name="sentence",
            constraint=models.UniqueConstraint(fields=("project", "position"), name="one_sentence_position"),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_task_name"),
        ),
        migrations.AddConstraint(
            model_name="layer",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_layer_name"),
        ),
    ]

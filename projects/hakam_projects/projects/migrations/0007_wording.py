from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0006_amending"),
    ]

    operations = [
        migrations.AlterField(
            model_name="project",
            name="slug",
            field=models.SlugField(
                error_messages={"unique": "A project with this short name already exists."},
                max_length=60,
                unique=True,
                verbose_name="short name",
            ),
        ),
        migrations.AlterConstraint(
            model_name="layer",
            name="one_layer_name",
            constraint=models.UniqueConstraint(
                fields=("project", "name"),
                name="one_layer_name",
                violation_error_message="A layer with this name already exists.",
            ),
        ),
        migrations.AlterConstraint(
            model_name="task",
            name="one_task_name",
            constraint=models.UniqueConstraint(
                fields=("project", "name"),
                name="one_task_name",
                violation_error_message="A task with this name already exists.",
            ),
        ),
    ]

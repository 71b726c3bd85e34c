from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("annotation", "0002_adjudicating")]
    operations = [migrations.RenameModel("Bookmark", "Standing")]

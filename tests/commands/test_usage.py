import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tests.support.installation import Installation


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("project create p --template pos", "already exists"),
        ("project create q --template tree", "The templates are: sentiment, ner, pos, treebank"),
        ("project create q --template pos --overlap 0", "overlap"),
        ("project create a/b --template pos", "slug"),
        ("project status q", "The projects are: p"),
        ("project member p ali --role lead", "no account named “ali”"),
        ("project set p colour=red", "no setting “colour”"),
        ("project set p overlap=many", "not a valid integer"),
        ("project set p overlap=3 --task other", "The tasks are: pos"),
        ("project set p overlap=3 language=!", "language code"),
        ("import p missing.txt", "does not exist"),
        ("export p --output out.xyz", "format is not clear"),
        ("export p --output missing/out.conllu", "No such file"),
        ("export p --output out.conllu --layers lemma", "The layers are: upos"),
        ("user token ali", "no account"),
    ],
)
def test_bad_usage_gets_one_message_and_changes_nothing(db, hakam, tmp_path, monkeypatch, arguments, message):
    from hakam_projects.projects.models import Task

    monkeypatch.chdir(tmp_path)
    hakam("project", "create", "p", "--template", "pos")
    result = hakam(*arguments.split(), status=2)
    assert message in result.stderr and not result.stdout
    assert list(Task.objects.values_list("overlap", flat=True)) == [2] and not list(tmp_path.iterdir())


def test_convert_starts_no_django(tmp_path, write):
    installation = Installation(tmp_path, {})
    installation.command[1:1] = ["-X", "importtime"]
    imported = installation.run("convert", write("a.txt", "Salom."), "b.conllu").stderr
    assert "hakam_corpus" in imported and "django" not in imported and not (installation.folder / "home").exists()


def test_a_database_that_cannot_be_reached_gets_one_message(installation):
    installation.environment["DATABASE_URL"] = f"postgres://hakam@127.0.0.1:{installation.port}/hakam"
    assert "The database cannot be used" in installation.run("project", "list", status=2).stderr


@pytest.mark.long
def test_manage_py(tmp_path):
    installation = Installation(tmp_path)
    environment = installation.environment | {"DJANGO_SUPERUSER_PASSWORD": "correct horse"}
    for arguments in ("migrate", "createsuperuser --no-input --username admin --email admin@example.org"):
        subprocess.run(
            [sys.executable, ROOT / "manage.py", *arguments.split()], env=environment, check=True, capture_output=True
        )
    assert len(installation.run("user", "token", "admin").stdout.split()) == 1

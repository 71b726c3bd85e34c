"""Making a release of some reviews, and reading its files."""

import io
import json
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.projects.conftest import run_jobs

LABELS = ["negative", "neutral", "positive"]


def reviews(numbers, **more):
    return [
        {"text": f"O‘quvchi fikri {n}", "sentiment": LABELS[n % 3], "author": f"a{n // 5}", **more} for n in numbers
    ]


def release(made, name="v1", status=202, **options):
    started = made.lead.call("post", "releases/", {"name": name, "formats": ["jsonl"], **options}, status)
    if status != 202:
        return started
    run_jobs()
    return made.lead.call("get", f"releases/{started['id']}/")["release"]


def files(person, found, query="?test=true", status=200):
    reply = person.get(f"/api/v1/projects/{person.slug}/releases/{found['id']}/file/{query}")
    assert reply.status_code == status
    with zipfile.ZipFile(io.BytesIO(reply.getvalue())) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


def sides(made, found):
    content = files(made.lead, found)
    return {row["text"]: side for side in ("train", "dev", "test") for row in rows(content[f"{side}.jsonl"])}


def trial(person, found, kind, content=None, name="mine.conllu", status=202, **more):
    upload = {"file": SimpleUploadedFile(name, content.encode())} if content else {}
    path = f"/api/v1/projects/{person.slug}/releases/{found['id']}/trials/"
    assert person.post(path, {"kind": kind, **upload, **more}, format="multipart").status_code == status
    run_jobs()
    return status == 202 and person.call("get", f"releases/{found['id']}/")["trials"][0]

"""Import, blind annotation, agreement, adjudication and export, on any installation."""

import re

import pytest
import requests

from tests.support.files import span
from tests.support.services import until


def main_job(hakam):
    hakam.run("project", "create", "names", "--template", "ner")
    for name, role in (("lead", "lead"), ("ali", "annotator"), ("vali", "annotator")):
        hakam.run("user", "add", name)
        hakam.run("project", "member", "names", name, "--role", role)
    lead = hakam.api("lead")
    with hakam.serving():
        started = lead.post(
            "projects/names/imports/", files={"file": ("a.txt", "Amir Temur keldi. Xiva go‘zal.")}
        ).json()
        assert lead.finished(f"projects/names/imports/{started['id']}/")["report"]["added"] == 2
        for name, start in (("ali", 0), ("vali", 5)):
            person = hakam.api(name)
            held = person.post("projects/names/next/").json()
            for spans in ([span(start, 10, "PER")], [span(0, 4, "LOC")]):
                held = person.post(
                    f"assignments/{held['id']}/submit/", json={"revision": 0, "answer": {"entities": spans}}
                ).json()["next"]
            assert held is None
        layer = until(
            lambda: (
                (found := lead.get("projects/names/agreement/").json()["layers"].get("entities", {})).get("items") == 2
                and found
            )
        )
        assert layer["measures"]["span_f1"]["value"] == pytest.approx(0.5)
        dispute = lead.post("projects/names/disputes/next/").json()
        decision = {"version": dispute["version"], "answer": {"entities": [span(0, 10, "PER")]}}
        assert lead.post(f"projects/names/disputes/{dispute['item']['id']}/decide/", json=decision).json() == {
            "next": None
        }
        started = lead.post("projects/names/exports/", json={"format": "conll2003"}).json()
        lead.finished(f"projects/names/exports/{started['id']}/")
        gold = lead.get(f"projects/names/exports/{started['id']}/file/").content.decode()
        assert gold.split() == [
            "-DOCSTART-",
            "O",
            "Amir",
            "B-PER",
            "Temur",
            "I-PER",
            "keldi",
            "O",
            ".",
            "O",
            "Xiva",
            "B-LOC",
            "go‘zal",
            "O",
            ".",
            "O",
        ]

        visitor = requests.Session()
        visitor.trust_env = False
        pages = visitor.get(hakam.setup_link()).text + visitor.get(f"{hakam.url}/api/v1/docs/").text
        files = [*re.findall(r'"(/static/[^"]+)"', pages), "/static/hakam/editors/spans.js"]
        assert len(files) > 6 and all(visitor.get(hakam.url + path).ok for path in files)
        assert 'dir="rtl"' in visitor.get(f"{hakam.url}/sign-in/", headers={"Accept-Language": "ar"}).text
    assert hakam.run("demo").stdout.startswith("demo-")

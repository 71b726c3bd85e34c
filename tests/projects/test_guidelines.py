import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from tests.projects.conftest import run_jobs

GOOD, BAD, SO_SO = ({"sentiment": label} for label in ("positive", "negative", "neutral"))


@pytest.fixture
def made(study):
    return study("sentiment", ["Zo‘r *ekan*.", "Ikki.", "Uch.", "To‘rt."])


def publish(made, **changes):
    return made.lead.call("put", "guidelines/", changes)


def test_a_draft_is_hidden_and_a_version_is_fixed(made):
    person, note = made.person("ali"), {"layer": "sentiment", "label": "neutral", "edge_cases": "Irony is not."}
    publish(made, text="First.")
    made.lead.call("put", "guidelines/draft/", {"text": "Second.", "labels": [note]})
    editor = f"annotate/{made.project.tasks.get().pk}/"
    assert "Irony" not in person.page("guidelines/") + person.page(editor)
    assert publish(made)["version"] == publish(made)["version"] == 2
    made.hakam("mend", "label", made.slug, "sentiment", "neutral", "--to", "flat")
    assert person.call("get", "guidelines/")["labels"] == [note | {"label": "flat"}] and "Irony" in person.page(editor)
    assert person.call("get", "guidelines/?version=1")["text"] == "First."


def test_changes_are_acknowledged_before_going_on_and_nothing_typed_is_lost(made):
    person, newcomer = made.person("ali"), made.person("vali")
    publish(made, text="Facts are positive.")
    held = person.next()
    publish(made, text="Facts are neutral.", summary="We changed our minds.")
    assert person.submit(held, GOOD)["next"] is None and person.next(status=403)["code"] == "guidelines"
    newcomer.next()
    page = person.page("guidelines/")
    assert "<del>positive. </del><ins>neutral. </ins>" in page and "changed our minds" in page
    publish(made, text="Facts are neutral. Always.")
    person.page("guidelines/", {"version": 2})
    person.next(status=403)
    person.page("guidelines/", {"version": 3})
    person.next()


def test_markup_stays_text_and_no_other_site_is_asked(made):
    attack = (
        '<script>alert(1)</script> [a](javascript:alert(1)) ![x" onerror="y](https://example.org/a.png) ![z"<](image:1)'
    )
    publish(made, text=attack, summary=attack, labels=[{"layer": "sentiment", "label": "neutral", "examples": attack}])
    for path in ("guidelines/", "guidelines/1/", "guidelines/edit/", "adjudicate/"):
        page = made.lead.page(path)
        assert not any(each in page for each in ("<script>alert", 'href="javascript', 'src="https', 'z"<', '" onerror'))


def upload(made, content, status):
    path, file = f"/api/v1/projects/{made.slug}/guidelines/images/", SimpleUploadedFile("tree.png", content)
    reply = made.lead.post(path, {"image": file}, format="multipart")
    assert reply.status_code == status
    return reply.json()


def picture(size, mode="RGB"):
    out = io.BytesIO()
    Image.new(mode, size).save(out, "png")
    return out.getvalue()


def test_images_are_checked_and_written_anew(made):
    publish(made, text=upload(made, picture((3000, 30)) + b"<script>", 201)["markdown"])
    address = f"/p/{made.slug}/guidelines/images/{made.project.images.get().pk}/"
    assert f'<img src="{address}" alt="tree">' in made.lead.page("guidelines/")
    served = made.person("ali").get(address)
    assert served["Content-Type"] == "image/png" and b"<script>" not in served.content
    assert Image.open(io.BytesIO(served.content)).size == (2000, 20)
    for content in (b"<svg onload='x'/>", picture((40, 40))[:50]):
        assert "not a PNG" in str(upload(made, content, 400))
    assert "at most" in str(upload(made, picture((8000, 8000), "1"), 400))


def test_an_adjudicated_item_becomes_an_example_in_one_step(made):
    person = made.person("ali")
    [own] = person.answer(GOOD)
    made.person("vali").answer(BAD)
    dispute = made.lead.dispute()
    made.lead.call("post", f"items/{dispute['item']['id']}/use/", {"use": "example"}, 409)
    made.lead.decide(dispute, BAD, reason="Irony.")
    assert "in the draft" in made.lead.page(f"items/{dispute['item']['id']}/use/", {"use": "example"})
    assert publish(made)["labels"] == [
        {"layer": "sentiment", "label": "negative", "examples": r"- “Zo‘r \*ekan\*.” — Irony."}
    ]
    person.submit(own, BAD, revision=1, status=403)


def test_items_with_a_label_go_back_and_agreement_is_compared_by_version(made):
    publish(made, text="One.")
    people = made.person("ali"), made.person("vali")
    people[0].answer(GOOD, SO_SO, SO_SO, BAD)
    people[1].answer(GOOD, GOOD, BAD, BAD)
    publish(made, text="Two.")
    made.lead.call("post", f"layers/{made.layer('sentiment')['id']}/resend/", {"labels": ["neutral"]}, 202)
    run_jobs()
    for person in people:
        person.call("post", "guidelines/acknowledge/", status=204)
        again = person.answer(GOOD, BAD)
        assert [each["item"]["text"] for each in again] == ["Ikki.", "Uch."] and "neutral" in again[0]["comment"]
        person.next(status=204)
    assert made.status("gold") == (4,)
    made.lead.page("guidelines/effect/")
    run_jobs()
    figures = [made.lead.call("get", f"agreement/?version={n}")["layers"]["sentiment"] for n in (1, 2)]
    assert [(each["items"], each["measures"]["observed_agreement"]["value"]) for each in figures] == [(4, 0.5), (2, 1)]
    assert "Items sent back: 2." in made.lead.page("guidelines/effect/")

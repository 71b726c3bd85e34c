import pytest

GOOD, BAD = ({"sentiment": label} for label in ("positive", "negative"))


@pytest.fixture
def made(study):
    made = study("sentiment", ["Zo‘r ekan, rahmat."])
    made.ali, made.vali = made.person("ali"), made.person("vali")
    made.held = made.ali.next()
    for _retry in range(2):
        made.thread = flag(made.ali, made.held, "<b>Irony?</b>", extent=[0, 4])
    made.path = f"threads/{made.thread['id']}/"
    return made


def flag(person, assignment, text, status=201, **more):
    return person.call("post", f"assignments/{assignment['id']}/flag/", {"text": text, **more}, status)


def said(person, query=""):
    return [[each["text"] for each in thread["comments"]] for thread in person.call("get", f"threads/{query}")]


def test_nobody_reads_another_persons_words_while_they_can_still_answer(made):
    made.lead.call("post", made.path, {"step": "comment", "text": "It is NEGATIVE."})
    theirs = made.vali.next()
    flag(made.vali, theirs, "Hard.")
    assert said(made.ali) == [["<b>Irony?</b>"]] and said(made.vali) == [["Hard."]]
    made.vali.call("post", made.path, {"step": "reveal"}, 404)
    made.ali.call("post", made.path, {"step": "reveal"}, 409)
    made.ali.submit(made.held, GOOD)
    page = made.ali.page("cases/")
    assert "NEGATIVE" not in page and "Read the replies" in page and "&lt;b&gt;Irony" in page
    made.ali.call("post", made.path, {"step": "reveal"})
    assert said(made.ali) == [["<b>Irony?</b>", "It is NEGATIVE."]]
    made.ali.submit(made.held, BAD, revision=1, status=403)
    made.vali.submit(theirs, GOOD)
    assert made.status("gold") == (1,) and len(said(made.ali)) == len(said(made.person("third"))) == 2
    assert said(made.vali) == [["Hard."]]


def test_the_meeting_sees_flags_and_disputes_and_an_outcome_goes_into_the_guidelines(made):
    made.ali.submit(made.held, GOOD)
    made.vali.answer(BAD)
    made.status()
    page = made.lead.page("cases/")
    assert "<mark>Zo‘r</mark> ekan" in page and "The most disputed items" in page
    body = {"step": "resolve", "text": "Thanks after a complaint are ironic.", "to_guidelines": True}
    made.ali.call("post", made.path, {"step": "resolve"}, 403)
    made.person("judge", "adjudicator").call("post", made.path, body, 403)
    made.lead.call("post", made.path, body)
    assert made.lead.call("get", "guidelines/draft/")["text"] == f"- “**Zo‘r** ekan, rahmat.” — {body['text']}\n"
    assert said(made.lead) == [] and made.ali.call("get", "threads/?resolved=true")[0]["outcome"] == ""


def test_offsets_must_fit(made):
    flag(made.ali, made.held, "Where?", 400, extent=[3, 99])

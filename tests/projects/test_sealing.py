"""Sides and the seal hold while the work goes on."""

from itertools import pairwise

from hakam_projects.annotation.models import Item
from tests.projects.conftest import run_jobs
from tests.projects.releasing import files, release, reviews, rows, sides
from tests.support.files import span, tagged


def mend(made, text, action, word=None, status=200):
    sentence = made.project.sentences.get(text=text)
    body = {"action": action} | ({"word": sentence.words.ids[word]} if word is not None else {})
    said = made.lead.call("post", f"sentences/{sentence.pk}/mend/", body, status)
    run_jobs()
    return said


def pos_study(study, sharing="sealed"):
    made = study("pos")
    made.load(
        "".join(
            f"# text = a{n} b{n} c{n} d{n}\n"
            + "".join(f"{i}\t{c}{n}\t_\tNOUN\t_\t_\t_\t_\t_\t_\n" for i, c in enumerate("abcd", 1))
            + "\n"
            for n in range(60)
        ),
        "--gold",
        name="g.conllu",
    )
    first = release(made, sharing=sharing)
    return made, first, sides(made, first)


def test_members_get_nothing_that_narrows_the_test_set_down_or_confirms_a_guess(study):
    made = study("sentiment")
    made.load(reviews(range(60)), "--gold")
    found, ali = release(made, sharing="sealed"), made.person("ali")
    hashes = [each["sha256"] for each in found["result"]["files"] if each.get("side") in ("test", None)]
    got, seen = files(ali, found, ""), ali.call("get", f"releases/{found['id']}/")["release"]
    assert set(got) == {"train.jsonl", "dev.jsonl", "test-input.jsonl", "README.md"}
    everything = str([got, seen, ali.call("get", "releases/"), ali.page(f"releases/{found['id']}/")])
    assert [each for each in (*hashes, found["result"]["digest"]) if each in everything] == []
    assert found["result"]["splits"]["test"]["labels"] and not seen["result"]["splits"]["test"]["labels"]


def test_other_task_can_go_on_after_sealing(study):
    made = study("corpus-extended")
    made.load([{"text": f"Toshkent w{n}x", "entities": [span(0, 8, "LOC")]} for n in range(20)], "--gold")
    release(made, layers=["entities"], sharing="sealed")
    ali = made.person("ali")
    for _ in range(20):
        given = ali.next(task="coreference")
        ali.submit(given, {"coreference": []})


def test_split_half_of_a_test_item_stays_in_test(study):
    made, _first, before = pos_study(study)
    tested = [t for t, s in before.items() if s == "test"]
    for text in tested:
        mend(made, text, "split_sentence", 2)
    after = sides(made, release(made, "v2", sharing="sealed"))
    assert {after[half] for text in tested for half in (text[: text.index(" c")], text[text.index("c") :])} == {"test"}


def test_split_half_stays_sealed(study):
    made, first, before = pos_study(study)
    text = next(t for t, s in before.items() if s == "test")
    mend(made, text, "split_sentence", 2)
    made.lead.call("patch", f"releases/{first['id']}/", {"sharing": "sealed"})
    assert not made.person("judge", "adjudicator").call("get", f"search/?words={text.split()[2]}")["hits"]


def test_a_test_sentence_cannot_be_joined_to_a_training_one(study):
    made, _first, before = pos_study(study)
    texts = [f"a{n} b{n} c{n} d{n}" for n in range(60)]
    pairs = {(before[a], before[b]): a for a, b in pairwise(texts)}
    assert "apart" in mend(made, pairs["train", "test"], "join_sentences", status=400)["action"][0]
    mend(made, pairs["train", "train"], "join_sentences")


def test_row_finished_later_keeps_side(study):
    made = study("ner", [f"Birinchi gap w{n}x. Ikkinchi gap v{n}x." for n in range(40)], overlap=1)
    ali = made.person("ali")

    bek = made.person("bek")
    for _ in range(40):
        a = ali.next()
        assert a["item"]["text"].startswith("Bir")
        ali.call("post", f"assignments/{a['id']}/skip/", {"reason": "later"})
        ali.submit(ali.next(), {"entities": []})
    before = sides(made, release(made, sharing="sealed"))
    bek.answer(*[{"entities": []}] * 40)
    second = release(made, "v2", sharing="sealed")
    after = sides(made, second)
    moved = {text: side for text in before for whole, side in after.items() if text in whole}
    assert moved == before


def test_copy_set_aside_by_the_lead_is_sealed(study):
    made = study("sentiment")
    made.load(reviews(range(30)) * 2, "--gold")
    ids = [e["id"] for e in made.lead.call("get", "check/")["findings"]]
    made.lead.call("post", "check/aside/", {"problem": "duplicate", "aside": True, "findings": ids})
    text = next(t for t, s in sides(made, release(made, sharing="sealed")).items() if s == "test")

    judge = made.person("judge", "adjudicator")
    for item in Item.objects.filter(position__in=made.project.sentences.filter(text=text).values("position")):
        judge.call("get", f"items/{item.pk}/history/", status=403)


def test_download_of_later_release_is_logged_on_the_first(study):
    made = study("sentiment")
    made.load(reviews(range(30)), "--gold")
    first, second = release(made, sharing="sealed"), release(made, "v2")
    files(made.lead, second)
    assert made.lead.call("get", f"releases/{first['id']}/")["downloads"]


def test_adjudicator_cannot_undo_sealed_gold(study):
    made = study("pos")
    made.work(a=tagged(*(f"bir/DET w{n}x/X" for n in range(20))), b=tagged(*(f"bir/NUM w{n}x/X" for n in range(20))))
    judge = made.person("judge", "adjudicator")
    pattern = judge.dispute()["points"][0]["pattern"]
    points = judge.call("get", f"patterns/{pattern}/")["points"]
    batch = judge.call("post", f"patterns/{pattern}/", {"side": "DET", "points": [p["id"] for p in points]}, 201)
    assert release(made, sharing="sealed")["state"] == "done"
    judge.call("post", f"batches/{batch['id']}/undo/", status=403)

    assert set(Item.objects.filter(sealed=True).values_list("state", flat=True)) == {"gold"}


def test_item_with_gold_in_the_released_layer_only_is_sealed(study):
    made = study("corpus-extended")

    def work(lemma):
        return [
            {
                "document": f"d{n}",
                "tokens": ["bir", f"w{n}x"],
                "pos": ["N", "V"],
                "phrase": ["NP", "VP"],
                "lemma": [lemma, "w"],
            }
            for n in range(20)
        ]

    made.work(a=work("bir"), b=work("bor"))
    found = release(made, layers=["pos"], sharing="sealed")
    assert found["state"] == "done", found
    word = rows(files(made.lead, found)["test.jsonl"])[0]["tokens"][1]
    judge = made.person("judge", "adjudicator")
    item = made.project.sentences.get(text=f"bir {word}").items.get(task__name="words")
    assert (
        judge.get(f"/api/v1/projects/{made.slug}/items/{item.pk}/history/").status_code,
        judge.call("get", f"search/?words={word}")["hits"],
    ) == (403, [])


def test_reopened_item_stays_sealed_at_the_next_apply(study):
    made = study("sentiment")
    made.work(a=reviews(range(30)), b=reviews(range(30)))
    release(made, sharing="sealed")

    item = Item.objects.filter(sealed=True).first()
    made.lead.refer(item.pk, "reopened")
    release(made, "v2")
    made.person("judge", "adjudicator").call("get", f"items/{item.pk}/history/", status=403)


def test_lease_on_an_item_that_gets_sealed_does_not_block(study):
    made = study("sentiment", [e["text"] for e in reviews(range(30))], overlap=1)
    people = [made.person(f"p{n}") for n in range(30)]
    held = {each: each.next() for each in people}
    made.load(reviews(range(30)), "--gold")
    made.load(["Yangi matn"])
    test = {t for t, s in sides(made, release(made, sharing="sealed")).items() if s == "test"}
    person = next(each for each in people if held[each]["item"]["text"] in test)
    given = person.next()
    assert given["item"]["text"] == "Yangi matn"


def test_practice_item_that_gets_sealed_does_not_block(study):
    made = study("sentiment")
    made.load(reviews(range(30)), "--gold")
    first = release(made)
    test = {t for t, s in sides(made, first).items() if s == "test"}
    item = made.project.sentences.get(text=min(test)).document.items.get()
    made.lead.call("post", f"items/{item.pk}/use/", {"use": "practice"}, 204)
    made.set("training=true")
    ali = made.person("ali")
    given = ali.next()
    made.lead.call("patch", f"releases/{first['id']}/", {"sharing": "sealed"})
    assert given["item"]["text"] == min(test)
    assert min(test) not in ali.post(f"/api/v1/projects/{made.slug}/next/", {}).content.decode()


def test_text_that_is_set_aside_cannot_be_mended(study):
    made = study("pos", ["bir ikki", "Bir ikki"])
    made.hakam("project", "check", made.slug, "--set-aside", "duplicate")
    assert "Bring it back" in mend(made, "Bir ikki", "split_sentence", 1, 400)["action"][0]

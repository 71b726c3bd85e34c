import pytest
from hypothesis import given
from hypothesis import strategies as st

from hakam_corpus import searching
from hakam_corpus.document import Passage, Words
from hakam_corpus.kinds import KINDS, Scheme
from tests.projects.conftest import run_jobs
from tests.support.files import RICH_SENTENCE, span, tagged


def found(person, query):
    return [each["words"] for each in person.call("get", f"search/?{query}")["hits"]]


@pytest.fixture
def tags(study):
    made = study("pos")
    made.set("language=uz")
    gold = ["Oʻzbek/ADJ tili/NOUN", "u/PRON o'zbek/NOUN", "ўзбек/ADJ tili/NOUN boy/ADJ", "o‘zbekcha/ADV 100%/NUM */SYM"]
    made.load(tagged(*gold), "--gold")
    return made


@pytest.mark.parametrize(
    "query, expected",
    [
        ("words=O`ZBEK", ["Oʻzbek", "o'zbek", "ўзбек"]),
        ("words=o'zbek*", ["Oʻzbek", "o'zbek", "ўзбек", "o‘zbekcha"]),
        ("words=o'zbek&label=noun", ["o'zbek"]),
        ("words=o'zbek tili", ["Oʻzbek tili", "ўзбек tili"]),
        ("label=ADJ", ["Oʻzbek", "ўзбек", "boy"]),
        ("words=zbek", []),
        ("words=100%25", ["100%"]),
        ("words=%25", []),
        ("words=\\*", ["*"]),
        ("words=(.[", []),
    ],
)
def test_words_and_tags(tags, query, expected):
    assert found(tags.lead, query) == expected


def test_lemmas_features_relations_spans_and_labels(study):
    treebank, names, reviews = study("treebank"), study("ner"), study("sentiment")
    treebank.load(RICH_SENTENCE, "--gold", name="a.conllu")
    assert treebank.hakam("search", treebank.slug, "--label", "KEL").stdout.split("\t")[2] == "keldimi"
    assert found(treebank.lead, "label=parataxis") == found(treebank.lead, "label=NOUN") != []
    assert found(treebank.lead, "label=Case=*&layer=feats")
    names.load([{"text": "Amir Temur va Temur", "entities": [span(0, 10, "PER")]}], "--gold")
    assert found(names.lead, "label=PER") == ["Amir Temur"] and found(names.lead, "words=temur&label=PER") == ["Temur"]
    assert len(found(names.lead, "words=temur")) == 2
    reviews.load(
        [{"text": "Juda zo‘r.", "sentiment": "positive"}, {"text": "Yomon", "sentiment": "negative"}], "--gold"
    )
    assert found(reviews.lead, "label=positive") == ["Juda zo‘r."]


def test_hits_come_in_pages_and_follow_a_correction(study):
    made = study("pos")
    made.load(tagged(*(f"bir/NUM w{number}/X" for number in range(70))), "--gold")
    run_jobs()
    first = made.lead.call("get", "search/?words=bir")
    second = made.lead.call("get", f"search/?words=bir&after={first['after']}")
    assert [each["right"] for each in first["hits"] + second["hits"]] == [f" w{n}" for n in range(70)]
    assert second["after"] is None and second["complete"]
    item = second["hits"][0]["item"]
    assert f"adjudicate/?item={item}" in made.lead.page(f"search/?words=bir&after={first['after']}")
    made.lead.decide(made.lead.call("get", f"disputes/{item}/"), {"upos": ["DET", "X"]})
    assert [each["item"] for each in made.lead.call("get", "search/?label=DET")["hits"]] == [item]


@pytest.mark.parametrize("roles", [["annotator"], ["annotator", "adjudicator"]])
def test_nothing_is_revealed_of_items_that_one_can_still_answer(study, roles):
    made = study("pos", ["bir a", "bir b", "bir c", "bir d", "bir e"], overlap=1)
    person = made.person("ali", *roles)
    [answered] = person.answer({"upos": ["X", "X"]})
    skipped = person.next()
    person.call("post", f"assignments/{skipped['id']}/skip/", {"reason": "Unsure"})
    assert person.next()["item"]["text"] == "bir c"
    made.load(tagged(*(f"bir/NUM {word}/NOUN" for word in "abcd")), "--gold")
    assert len(found(made.lead, "words=bir")) == 4
    for query in ("words=bir", "label=NUM", "words=*&label=NUM"):
        reply = person.call("get", f"search/?{query}")
        assert [each["right"] for each in reply["hits"]] == [" d"] and reply["after"] is None
    assert person.page("search/?words=bir").count('class="line') == 1
    [own] = person.call("get", "search/?words=bir&within=own")["hits"]
    assert (own["labels"], own["assignment"]) == (["X"], answered["id"])


def test_an_item_whose_gold_someone_found_is_never_given_to_them(study):
    made = study("pos", ["bir a", "bir b"], overlap=1)
    made.person("first").answer({"upos": ["NUM", "X"]})
    second = made.person("second")
    run_jobs()
    assert found(second, "words=bir") == ["bir"]
    made.set("overlap=2")
    assert second.next()["item"]["text"] == "bir b"


def test_imported_work_becomes_searchable_when_its_author_joins(study):
    made = study("pos")
    made.work(ali=tagged("bir/NUM"))
    run_jobs()
    person = made.person("ali")
    run_jobs()
    assert found(person, "label=NUM&within=own") == ["bir"]


def test_the_same_words_in_the_same_context_with_different_gold(study):
    made = study("pos")
    gold = ["u/PRON bir/NUM kun/NOUN", "U/PRON bir/DET kun/NOUN keldi/VERB", "u/PRON bir/NUM kun/NOUN", "bir/X yil/X"]
    made.load(tagged(*gold), "--gold")
    path = f"layers/{made.layer('upos')['id']}/consistency/"
    made.lead.call("post", path, status=202)
    run_jobs()
    [variation] = made.lead.call("get", path)["variations"]
    assert [(each["words"], each["labels"]) for each in variation["hits"]] == [
        ("bir", ["DET"]),
        *[("bir", ["NUM"])] * 2,
    ]
    assert (
        "keldi" in made.lead.page("consistency/") and "keldi" in made.hakam("consistency", made.slug, status=1).stdout
    )
    odd = made.lead.call("get", f"disputes/{variation['hits'][0]['item']}/")
    made.lead.decide(odd, {"upos": ["PRON", "NUM", "NOUN", "VERB"]})
    run_jobs()
    assert made.lead.call("get", path)["variations"] == [] and made.hakam("consistency", made.slug).stdout == ""


def test_a_repeated_text_with_another_label_is_inconsistent(study):
    made = study("sentiment")
    rows = [("Juda yaxshi!", "positive"), ("juda  yaxshi", "negative"), ("Juda yaxshi emas", "negative")]
    made.load([{"text": text, "sentiment": label} for text, label in rows], "--gold")
    assert len(made.hakam("consistency", made.slug, status=1).stdout.strip().splitlines()) == 2


word = st.sampled_from(["a", "ab", "b", ".", "a.", "(", "\\"])
tag = st.sampled_from(["A", "AB", "a", "+"])


@given(st.lists(st.tuples(word, tag), min_size=1, max_size=8), st.lists(word, max_size=2), st.none() | tag)
def test_a_query_finds_what_a_plain_scan_finds(pairs, words, label):
    forms, labels = zip(*pairs, strict=True)
    text, scheme = Passage(" ".join(forms), Words.spaced(forms)), Scheme("pos", KINDS["tags"], ["A", "AB", "a", "+"])
    terms = searching.terms(dict(zip(text.words.keys, labels, strict=True)), text, list(forms), scheme, "")
    query = searching.Query.of(" ".join(words), label or "", scheme, "")
    expected = [
        (at, at + max(len(words), 1) - 1)
        for at in range(len(forms))
        if list(forms[at : at + len(words)]) == words and label in (None, labels[at])
    ]
    assert list(query.hits(terms)) == expected
    assert not expected or all(part in terms for part in query.parts)


def test_a_terminal_gets_no_escape_codes_from_the_corpus(study, hakam):
    made = study("sentiment")
    made.load([{"text": "Salom \x1b]0;title\x07 dunyo", "sentiment": "positive"}], "--gold")
    [line] = hakam("search", made.slug, "salom").stdout.splitlines()
    assert line.split("\t")[1:4] == ["", "Salom", "]0;title dunyo"]


def test_a_large_corpus_is_searched_a_stretch_at_a_time_and_nothing_is_missed(study, monkeypatch):
    monkeypatch.setattr("hakam_projects.projects.corpus.STRETCH", 3)
    made, texts = (
        study("sentiment"),
        [f"{'Kam' if number in (0, 6, 7, 9) else 'Gap'} {number}." for number in range(10)],
    )
    made.load([{"text": text, "sentiment": "neutral"} for text in texts], "--gold")
    for path, listed in (("search/?words=kam", "hits"), ("sentences/?q=kam", "sentences")):
        sizes, after = [], 0
        while after is not None:
            found = made.lead.call("get", f"{path}&after={after}")
            sizes, after = [*sizes, len(found[listed])], found["after"]
        assert sizes == [1, 0, 2, 1]
    assert len(made.hakam("search", made.slug, "kam").stdout.splitlines()) == 4
    for path in ("search/?words=absent", "text/?q=absent"):
        assert (
            'hx-trigger="load"' in (page := made.lead.page(path))
            and "Nothing" not in page
            and "No sentence" not in page
        )

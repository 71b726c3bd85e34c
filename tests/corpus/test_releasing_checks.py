"""The leak check and the corpus check beside naive ones, and the two spellings."""

import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hakam_corpus.releasing import Comparison, check_corpus, find_leaks, signatures
from hakam_corpus.spelling import key_words, match_key, normalised, wording
from tests.support import naive_leaks as naive
from tests.support.sentences import sentences

# Spellings of a few words, anagrams and words without weight, so that texts meet and hashes collide.
WORDS = [
    "ab",
    "ba",
    "AB",
    "аб",
    "o‘z",
    "O'Z",
    "ўз",
    "у\u0306з",
    "oz",
    "yer",
    "ер",
    "er",
    "y",
    "t",
    "ц",
    "s",
    "a\u00adb",
]
WORDS += [
    "é",
    "e\u0301",
    "½",
    "1",
    "2",
    "ﬁ",
    "fi",
    "№",
    "no",
    "ь",
    "ъ",
    "'",
    "!",
    "🙂",
    "\u200b",
    "한",
    "\u1112\u1161\u11ab",
]
GAPS = [" ", " ", " ", ", ", "-", "\n", "'", "", "\u00a0"]
TEXTS = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)).map("".join), max_size=7).map("".join)
CORPORA = st.lists(TEXTS, max_size=25)


def found(train, test, **options):
    return [(each.index, each.other_index, each.duplicate) for each in find_leaks(iter(train), test, **options).items]


@settings(max_examples=250)
@given(CORPORA, CORPORA, st.integers(1, 4), st.sampled_from(["uz", "ru"]))
def test_the_leak_check_finds_exactly_what_a_naive_one_does(train, test, window, language):
    result = find_leaks(train, test, window=window, language=language)
    assert found(train, test, window=window, language=language) == naive.leaks(train, test, window, language)
    assert result.too_short == sum(len(naive.words(text, language)) < window for text in test)
    assert result.training_words == sum(len(naive.words(text, language)) for text in train)


@settings(max_examples=40)
@given(CORPORA, CORPORA, st.integers(1, 3))
def test_batches_change_nothing(train, test, window):
    spread = [each for text in train for each in (text, *[""] * 40)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(signatures, "_BATCH", 1)
        assert found(spread, test, window=window) == naive.leaks(spread, test, window)


@given(st.lists(st.text(max_size=12), max_size=8), st.sampled_from(["NFC", "NFD", "NFKD"]))
def test_any_text_meets_itself_in_another_form(texts, form):
    train = [unicodedata.normalize(form, text).upper() for text in texts]
    assert found(train, texts, window=2) == naive.leaks(train, texts, 2)


def test_every_character_that_a_key_changes_is_hashed_as_its_key_is():
    characters = [each for each in map(chr, range(sys.maxunicode // 8)) if match_key(each, "uz") != each]
    texts = [f"и{each}е {each} {at}" for at, each in enumerate(characters)]
    keys = [match_key(text, "uz") for text in texts]
    stable = [at for at, key in enumerate(keys) if match_key(key, "uz") == key]
    assert len(stable) > 5000
    assert {at for at, other, whole in found(keys, texts) if whole and at == other} >= set(stable)


def test_windows_do_not_run_across_items():
    assert (
        found(["a b c d", "e f g h"], ["a b c d e f g h"]) == found(["a b c d e f g h"], ["a b c d", "e f g h"]) == []
    )


@pytest.mark.parametrize(
    ("text", "other", "shared"),
    [
        ("🚀 Kecha, O‘ZBEK tili (ha!) keldi", "ўзбек тили ҳа", ["O‘ZBEK tili (ha"]),
        ("a b c x d e f", "d e f, a b c", ["a b c", "d e f"]),
        ("uy № 5 da yashaydi u", "no 5 da", ["№ 5 da"]),
        ("🙂!", "🙂!", ["🙂!"]),
    ],
)
def test_shared_words_are_marked_in_the_original(text, other, shared):
    assert [text[start:end] for start, end in Comparison(3).marks(text, other)] == shared


@given(CORPORA, st.integers(1, 4))
def test_the_corpus_check_finds_exactly_what_a_naive_one_does(texts, window):
    expected = set()
    for at, text in enumerate(texts):
        for _index, other, whole in naive.leaks(texts[:at], [text], window):
            expected.add(("duplicate" if whole else "near_duplicate", at, other))
    findings = check_corpus(enumerate(texts), window=window).findings
    assert {(each.problem, each.id, each.other) for each in findings if each.other is not None} == expected


def test_the_corpus_check_names_each_problem():
    texts = {
        "latin": "Oʻzbek tili go‘zal, ma'no ko`p.",
        "cyrillic": "Ўзбек тили гўзал, маъно кўп!",
        "blank": " \u200b",
        "soft": "Sa\u00adlom",
        "family": "Oila 👨\u200d👩\u200d👧",
        "third": "Men дом bor",
        "again": "Men дом bor",
    }
    result = check_corpus(iter(texts.items()), language="uz")
    assert [(each.problem, each.id, each.other, each.detail, each.identical) for each in result.findings] == [
        ("duplicate", "cyrillic", "latin", "", False),
        ("duplicate", "again", "third", "", True),
        ("empty", "blank", None, "", False),
        ("invisible", "blank", None, "U+200B", False),
        ("invisible", "soft", None, "U+00AD", False),
        ("other_script", "cyrillic", None, "Cyrillic", False),
    ]
    assert (result.items, result.script) == (7, "Latin")
    assert {form: n for form, n in result.apostrophes.items() if n} == {"ʻ": 1, "‘": 1, "'": 1, "`": 1}
    assert check_corpus(texts.items(), script_share=0.3).counts["other_script"] == 3
    assert check_corpus(texts.items(), script="cyrillic").counts["other_script"] == 5
    assert check_corpus(texts.items(), language="ru").counts["duplicate"] == 1
    assert not check_corpus(enumerate(sentences(50))).findings


def test_words_and_repeats():
    assert key_words(match_key("‘Tog‘’ mo''tabar, 15-asr a_b")) == ["tog", "mo''tabar", "15", "asr", "a", "b"]

    def repeats(text, other, language=""):
        return wording(match_key(text, language)) == wording(match_key(other, language))

    assert repeats("Salom, dunyo!", "САЛОМ дунё", "uz")
    assert repeats("?!", " ?! ")
    assert not repeats("?!", "...")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("O'zbek g`oya bo’ldi ma'no san‘at", "Oʻzbek gʻoya boʻldi maʼno sanʼat"),
        ("Qoratog' va bog‘-rog‘.", "Qoratogʻ va bogʻ-rogʻ."),
        ("mo''tabar", "moʻʼtabar"),
        ("U 'salom' dedi, tog' esa jim", "U 'salom' dedi, togʻ esa jim"),
        ("‘hot dog’ va 'kino'", "‘hot dog’ va 'kino'"),
        ("‘Oq tog‘ ortida’", "‘Oq togʻ ortida’"),
        ("‘Bobur’ning ma’nosi", "‘Bobur’ning maʼnosi"),
        ("5'6 va “o'g'il”", "5'6 va “oʻgʻil”"),
    ],
)
def test_the_normalised_spelling(text, expected):
    assert normalised(text) == expected


@given(st.text("ogOa '‘’ʻʼ`.", max_size=16))
def test_normalising_moves_nothing_and_keeps_the_key(text):
    assert (len(normalised(text)), match_key(normalised(text))) == (len(text), match_key(text))

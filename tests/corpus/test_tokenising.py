import pytest
from hypothesis import given
from hypothesis import strategies as st

from hakam_corpus import formats, tokenising
from hakam_corpus.document import Boundary, without_spaces


@pytest.mark.parametrize(
    "text, words",
    [
        ("oʻzbek o‘zbek o'zbek ma’no Qoratog' 15-asrda", None),
        ("bog'-rog' o`qitish Ўзбекистон 3,5 12:30 a@b.uz #tag 🇺🇿 👨‍💻 كِتَاب", None),
        ("'Salom', dedi u.", "' Salom ' , dedi u ."),
        ("a 'hot dog' stand", "a ' hot dog ' stand"),
        ("'Bu tog' baland' dedi", "' Bu tog' baland ' dedi"),
        ("See https://example.org/a?b=1. Really...?!", "See https://example.org/a?b=1 . Really ... ?!"),
    ],
)
def test_words(text, words):
    assert tokenising.words(text).forms == (words or text).split(" ")


@pytest.mark.parametrize(
    "sentences",
    [
        ["A. Navoiy va Sh. Rashidov yozgan.", "Prof. Karimov o‘qidi!"],
        ["“Keldingmi?” – dedi u.", "Men indamadim…", "1. Birinchi band 3.5 foiz."],
        ["Men\nkeldim.", "Сен-чи?"],
        ["هل قرأت؟", "نعم."],
    ],
)
def test_sentences(sentences):
    assert [each.text for each in tokenising.split(" ".join(sentences), Boundary.ROW).sentences] == sentences


def check_offsets(document, text):
    assert document.text == text
    for sentence in document.sentences:
        words = sentence.words
        assert text[sentence.start : sentence.start + len(sentence.text)] == sentence.text
        assert [sentence.text[a:b] for a, b in zip(words.starts, words.ends, strict=True)] == list(words.forms)
        assert "".join(words.forms) == without_spaces(sentence.text) != ""


@given(st.text() | st.text("og'‘’ʻ.!?A \n\r-1🚀\u200d\x1c\xa0"), st.booleans())
def test_every_character_keeps_its_place(text, by_line):
    check_offsets(tokenising.split(text, Boundary.ROW, by_line=by_line), text)


def test_running_uzbek_text(data):
    paths = list(data.glob("uzbek-raw/*/*.txt"))
    assert paths
    for path in paths:
        [document] = formats.read(formats.Source(path))
        check_offsets(document, path.read_bytes().decode("utf-8-sig"))

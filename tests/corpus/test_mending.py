import pytest
from hypothesis import given
from hypothesis import strategies as st

from hakam_corpus import mending
from hakam_corpus.document import Markup, Passage, Words
from hakam_corpus.spelling import match_key


@st.composite
def sentences(draw):
    forms = [f"w{n}{'x' * draw(st.integers(0, 2))}" for n in range(draw(st.integers(2, 6)))]
    words, index = Words.spaced(forms), st.integers(0, len(forms) - 1)
    first, last = sorted([draw(index), draw(index)])
    columns = {"head": [str(draw(st.integers(0, n))) for n in range(len(forms))], "deprel": ["r"] * len(forms)}
    markup = Markup({}, columns, {"s": [(words.starts[first], words.ends[last], "A")]}, {"c": [(first, last, "1")]})
    return Passage(" ".join(forms), words, markup), draw(index)


def heads(passage):
    ids = (0, *passage.words.ids)
    return {ids[n]: ids[int(head)] for n, head in enumerate(passage.markup.columns["head"], 1)}


@given(sentences(), st.sampled_from([["a"], ["longer"], ["a", "b", "c"]]))
def test_heads_spans_and_mentions_stay_on_their_words(given, forms):
    old, at = given
    new = mending.reword(
        old, mending.Rewording([at + 1], " ".join(forms), forms, [at + 1, *range(90, 89 + len(forms))])
    )
    assert (
        new.text.split()
        == new.words.forms
        == [new.text[a:b] for a, b in zip(new.words.starts, new.words.ends, strict=True)]
    )
    assert heads(new).items() >= heads(old).items()
    [(start, end, _label)], [(first, last, _chain)] = new.markup.spans["s"], new.markup.mentions["c"]
    expected = old.text[slice(*old.markup.spans["s"][0][:2])].replace(old.words.forms[at], " ".join(forms))
    assert new.text[start:end] == " ".join(new.words.forms[first : last + 1]) == expected


@given(sentences())
def test_splitting_a_word_and_joining_it_again_changes_nothing(given):
    old, at = given
    form = old.words.forms[at]
    split = mending.reword(old, mending.Rewording([at + 1], form, [form[:1], form[1:]], [at + 1, 99]))
    back = mending.reword(split, mending.Rewording([at + 1, 99], form, [form], [at + 1]))
    assert (split.text, back.words.forms, back.markup) == (old.text, old.words.forms, old.markup)


@given(sentences())
def test_a_sentence_cut_and_glued_keeps_every_head_that_did_not_cross(given):
    old, at = given
    at, old.markup.spans = max(at, 1), {}
    first, second = mending.cut(old, at + 1)
    back = mending.glue(first, second, second.words.ids)
    assert (back.text, back.markup.mentions) == (old.text, old.markup.mentions)
    assert heads(back) == {word: 0 if head <= at < word else head for word, head in heads(old).items()}


@pytest.mark.parametrize(
    "spellings",
    [
        ["oʻzbek", "O‘ZBEK", "o'z\u00adbek", " o`zbek ", "Ўзбек"],
        ["Ер  юзи", "yer yuzi"],
        ["поезд", "poyezd"],
        ["цирк", "sirk"],
        ["маъно", "ma’no"],
    ],
)
def test_one_match_key(spellings):
    assert len({match_key(text, "uz") for text in spellings}) == 1
    assert match_key(spellings[0], "ru") != match_key(spellings[-1], "ru")

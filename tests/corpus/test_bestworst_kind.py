"""The best-worst kind, and what a study needs of its files and designs."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hakam_corpus import tokenising
from hakam_corpus.bestworst import Item, contents, make_tuples, read_items
from hakam_corpus.comparison import changes, score
from hakam_corpus.document import Lineup, Passage
from hakam_corpus.errors import AnswerError
from hakam_corpus.formats import Source
from hakam_corpus.kinds import KINDS, Scheme
from tests.scoring.test_bestworst_designs import linked

KIND = KINDS["bestworst"]
SCHEME = Scheme("size", KIND, [])


def lineup(**texts):
    return Lineup.of(Passage(text, tokenising.words(text), name=name) for name, text in texts.items())


TUPLE = lineup(a="An ant.", b="A 🐝 bee", c="A cat")


def test_the_order_is_that_shown_whatever_the_answer_says():
    value = KIND.finish({"best": "c", "worst": "a", "order": ["c"]}, TUPLE, SCHEME)
    assert value == {"best": "c", "worst": "a", "order": ["a", "b", "c"]}
    assert list(KIND.manner(value)) == ["best 3", "worst 1"]


@pytest.mark.parametrize(
    "value", [None, "a", [], {"best": "a"}, {"best": "a", "worst": "a"}, {"best": "a", "worst": "z"}, {"best": ["a"]}]
)
def test_what_is_no_judgment_is_refused(value):
    with pytest.raises(AnswerError):
        KIND.finish(value, TUPLE, SCHEME)


def test_of_two_items_one_choice_says_it_all():
    assert KIND.finish({"worst": "a"}, lineup(a="x", b="y"), SCHEME)["best"] == "b"


def test_each_choice_is_half_of_a_check():
    right, half = ({"best": "a", "worst": worst} for worst in "bc")
    scores = [score({"size": each}, {"size": right}, [SCHEME]) for each in (right, half, {"best": "b", "worst": "a"})]
    assert scores == [1, 0.5, 0]
    assert [(each["words"], each["from"], each["to"]) for each in changes(half, right, TUPLE, SCHEME)] == [
        ("A 🐝 bee", "", "worst"),
        ("A cat", "worst", ""),
    ]


@pytest.mark.parametrize(
    ("name", "text", "held"),
    [
        ("a.txt", "best\nworst\n", "items"),
        ("a.csv", "id,text,best,worst\n1,Tea,yes,no\n", "items"),
        ("a.csv", "id,text,a,b\n1,Tea,2,3\n", "items"),
        ("a.csv", "", "items"),
        ("a.csv", "tuple,A,B\nt1,x,y\n", "tuples"),
        ("a.csv", "My study\n\nitem 1;item 2;best item;worst item\nx;y;x;y\n", "judgments"),
        ("a.csv", "instance_id,text,size.best,size.worst\nt1,,A,B\n", "judgments"),
        ("a.jsonl", '{"items": ["x", "y"], "size": {"best": "x"}}\n', "judgments"),
    ],
)
def test_a_header_tells_what_a_file_holds(write, name, text, held):
    assert contents(Source(write(name, text))) == held


def test_a_row_that_ends_in_the_word_text_is_no_header(write):
    path = write("a.csv", "id;text\n1;Short, plain, text\n2;Long, odd, text\n")
    assert read_items(Source(path)) == [Item("1", "Short, plain, text"), Item("2", "Long, odd, text")]


def grown(size, additions, least=None):
    items, tuples = [], []
    for added in additions:
        items += [Item(str(len(items) + n)) for n in range(added)]
        tuples += make_tuples(items, size, appearances=least, existing=tuples)
    return items, tuples, Counter(name for row in tuples for name in row)


def test_single_additions_keep_a_small_study_small():
    shown = grown(4, [12, 1])[2].values()
    assert max(shown) - min(shown) <= 1
    _items, tuples, shown = grown(4, [12, *[1] * 12])
    assert min(shown.values()) == 8
    assert len(tuples) < 1.1 * (24 + 12 * 8)  # each new item needs 8 tuples of its own


@settings(max_examples=40)
@given(st.integers(2, 6), st.integers(0, 5), st.lists(st.sampled_from([1, 1, 2, 7, 40]), max_size=6), st.integers(2, 6))
def test_any_additions_leave_every_item_shown_and_linked(size, spare, additions, least):
    items, tuples, shown = grown(size, [size + spare, *additions], least)
    assert min(shown[item.id] for item in items) >= least
    assert all(len(set(row)) == size for row in tuples)
    assert linked(tuples) == set(shown)
    assert not make_tuples(items, size, appearances=least, existing=tuples)

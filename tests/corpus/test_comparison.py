"""What must hold for every layer kind."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hakam_corpus import tokenising
from hakam_corpus.comparison import compare
from hakam_corpus.document import Markup, Passage
from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds import KINDS, Scheme

TEXT = "🚀 Amir Temur Samarqand shahrida yashagan"
PASSAGE = Passage(TEXT, tokenising.words(TEXT))
LABELS = ["A", "B", "C"]
label = st.sampled_from(LABELS)
extent = st.tuples(st.integers(0, 5), st.integers(0, 5)).map(sorted)
spans = st.lists(
    st.builds(
        lambda at, name: {"start": PASSAGE.words.starts[at[0]], "end": PASSAGE.words.ends[at[1]], "label": name},
        extent,
        label,
    ),
    max_size=4,
)


def flat(value):
    return all(a["end"] <= b["start"] or b["end"] <= a["start"] for i, a in enumerate(value) for b in value[:i])


def tree(heads):
    """Each word hangs on an earlier one, so that no mix of such trees has a cycle."""
    return [{"head": head % (word + 1), "relation": relation} for word, (head, relation) in enumerate(heads)]


def chains(members):
    return [[list(mention) for mention, chain in members.items() if chain == number] for number in range(3)]


def six(cells):
    return st.lists(cells, min_size=6, max_size=6)


end = extent.map(lambda at: [PASSAGE.words.starts[at[0]], PASSAGE.words.ends[at[1]]])
CASES = {
    "scale": ("scale", set(), label),
    "text": ("text", {"optional"}, six(st.sampled_from(["a", "b c", None]))),
    "features": ("features", {"optional"}, six(st.lists(label).map("|".join))),
    "dependencies": ("dependencies", set(), six(st.tuples(st.integers(0, 5), label)).map(tree)),
    "relations": (
        "relations",
        set(),
        st.lists(st.fixed_dictionaries({"source": end, "target": end, "label": label}), max_size=3),
    ),
    "coreference": (
        "coreference",
        set(),
        st.dictionaries(extent.map(lambda at: (at[0] + 1, at[1] + 1)), st.integers(0, 2), max_size=8).map(chains),
    ),
    "label": ("label", set(), label),
    "labels": ("label", {"multiple"}, st.lists(label)),
    "tags": ("tags", set(), st.lists(label, min_size=6, max_size=6)),
    "spans": ("spans", {"nested", "crossing"}, spans),
    "flat spans": ("spans", set(), spans.filter(flat)),
}


@pytest.fixture(params=CASES, scope="module")
def layer(request):
    kind, options, values = CASES[request.param]
    scheme = Scheme("layer", KINDS[kind], LABELS, options)
    return scheme, values.map(lambda value: scheme.kind.finish(value, PASSAGE, scheme))


def assembled(comparison, scheme, choose):
    claims = dict(comparison.agreed)
    for point in comparison.points:
        claims |= choose(point.options).claims
    return scheme.kind.rebuild(claims, scheme)


def test_every_kind_is_covered():
    assert {kind for kind, _options, _values in CASES.values()} == set(KINDS)


@given(st.data())
def test_only_different_answers_are_disputed(layer, data):
    scheme, values = layer
    first, second = data.draw(values), data.draw(values)
    assert not compare([first, first], scheme).points
    assert bool(compare([first, second], scheme).points) == (first != second)


@given(st.data())
def test_always_taking_one_side_gives_that_answer(layer, data):
    scheme, values = layer
    answers = data.draw(st.lists(values, min_size=2, max_size=4))
    comparison = compare(answers, scheme)
    for index, answer in enumerate(answers):
        assert (
            assembled(comparison, scheme, lambda options, i=index: next(o for o in options if i in o.voters)) == answer
        )


@given(st.data())
def test_any_mix_of_sides_is_valid_and_the_order_of_answers_does_not_show(layer, data):
    scheme, values = layer
    answers = data.draw(st.lists(values, min_size=2, max_size=4))
    comparison = compare(answers, scheme)
    value = assembled(comparison, scheme, lambda options: data.draw(st.sampled_from(options)))
    assert scheme.kind.finish(value, PASSAGE, scheme, blanks=()) == value
    shown = [
        [[option.claims for option in point.options] for point in each.points]
        for each in (comparison, compare(answers[::-1], scheme))
    ]
    assert shown[0] == shown[1]


@given(st.data())
def test_what_is_written_reads_back(layer, data):
    scheme, values = layer
    value, passage = data.draw(values), Passage(TEXT, PASSAGE.words, Markup())
    scheme.kind.write(value, passage, scheme)
    found = scheme.kind.read(passage, scheme)
    assert (scheme.kind.blank(passage, scheme) if found is None else found) == value


leaves = st.none() | st.booleans() | st.integers(-1, 50) | st.floats() | label | st.text(max_size=3)
keys = st.sampled_from(["start", "end", "label", "head", "relation", "source", "target", "1", "2", "x"])


@given(st.recursive(leaves, lambda inner: st.lists(inner, max_size=6) | st.dictionaries(keys, inner), max_leaves=10))
def test_any_json_is_accepted_or_refused_in_words(layer, value):
    scheme, _values = layer
    try:
        stored = scheme.kind.finish(value, PASSAGE, scheme)
    except AnswerError as error:
        assert str(error)
    else:
        assert scheme.kind.finish(stored, PASSAGE, scheme) == stored


def test_a_missed_mention_is_one_dispute_however_the_chains_are_listed():
    scheme = Scheme("layer", KINDS["coreference"], [])
    given = [[[[1, 1], [3, 3], [5, 5]], [[2, 2]]], [[[2, 2]], [[5, 5], [1, 1]]]]
    [point] = compare([scheme.kind.finish(value, PASSAGE, scheme) for value in given], scheme).points
    assert point.positions == [(3, 3)]

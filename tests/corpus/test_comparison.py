"""What must hold for every layer kind that yields gold."""

from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hakam_corpus import tokenising
from hakam_corpus.comparison import compare, majority
from hakam_corpus.document import Markup, Passage
from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds import KINDS, Scheme
from hakam_corpus.patterns import of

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
    """Each word hangs on one that comes earlier in `order`, so that a mix of two trees can have a cycle."""
    order, arcs = heads
    by_word = {
        word: {"head": [0, *order][head % (at + 1)], "relation": label}
        for at, (word, (head, label)) in enumerate(zip(order, arcs, strict=True))
    }
    return [by_word[word] for word in range(1, 7)]


def chains(members):
    return [[list(mention) for mention, chain in members.items() if chain == number] for number in range(3)]


def six(cells):
    return st.lists(cells, min_size=6, max_size=6)


end = extent.map(lambda at: [PASSAGE.words.starts[at[0]], PASSAGE.words.ends[at[1]]])
CASES = {
    "scale": ("scale", set(), label),
    "text": ("text", {"optional"}, six(st.sampled_from(["a", "b c", None]))),
    "features": ("features", {"optional"}, six(st.lists(label).map("|".join))),
    "dependencies": (
        "dependencies",
        set(),
        st.tuples(st.permutations(range(1, 7)), six(st.tuples(st.integers(0, 5), label))).map(tree),
    ),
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


def test_every_kind_that_yields_gold_is_covered():
    assert {kind for kind, _options, _values in CASES.values()} == {
        name for name, kind in KINDS.items() if kind.yields_gold
    }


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


def sound(value, scheme):
    """Judged without the kinds' code, where a kind has a rule about the whole value."""
    if scheme.kind.name == "dependencies":
        heads = {int(word): arc["head"] for word, arc in value.items() if arc}
        return not any(word in accumulate(range(6), lambda at, _: heads.get(at), initial=heads[word]) for word in heads)
    return scheme.kind.name != "spans" or bool(scheme.options) or flat(value)


@given(st.data())
def test_a_mix_of_sides_is_accepted_exactly_if_it_is_valid(layer, data):
    scheme, values = layer
    comparison = compare(data.draw(st.lists(values, min_size=2, max_size=4)), scheme)
    choices = {index: data.draw(st.sampled_from(point.options)).claims for index, point in enumerate(comparison.points)}
    value = assembled(comparison, scheme, lambda options: next(o for o in options if o.claims in choices.values()))
    left = comparison.settled(choices, scheme)
    assert sound(scheme.kind.rebuild(left.agreed, scheme), scheme)
    assert bool(left.points) != sound(value, scheme)
    if left.points:
        with pytest.raises(AnswerError):
            scheme.kind.finish(value, PASSAGE, scheme, blanks=())
    else:
        assert scheme.kind.finish(value, PASSAGE, scheme, blanks=()) == value


@given(st.data())
def test_the_order_of_the_answers_does_not_matter(layer, data):
    scheme, values = layer
    answers = data.draw(st.lists(values, min_size=2, max_size=4))

    def shown(comparison):
        return comparison.agreed, [
            (
                [(o.claims, len(o.voters)) for o in point.options],
                majority(point, len(answers), scheme),
                of(point, PASSAGE, scheme, ""),
            )
            for point in comparison.points
        ]

    assert shown(compare(answers, scheme)) == shown(compare(data.draw(st.permutations(answers)), scheme))


@given(st.data())
def test_two_of_three_win_and_one_of_two_does_not(layer, data):
    scheme, values = layer
    twice, once = data.draw(values), data.draw(values)
    comparison = compare(data.draw(st.permutations([twice, twice, once])), scheme)
    won = comparison.settled({at: majority(point, 3, scheme) for at, point in enumerate(comparison.points)}, scheme)
    assert not won.points and scheme.kind.rebuild(won.agreed, scheme) == twice
    assert all(majority(point, 2, scheme) is None for point in compare([twice, once], scheme).points)


@given(st.data())
def test_each_side_of_a_point_has_a_name_of_its_own(layer, data):
    scheme, values = layer
    text = Passage("a a a a a a".ljust(len(TEXT), "a"), PASSAGE.words)
    for point in compare(data.draw(st.lists(values, min_size=2, max_size=4)), scheme).points:
        assert len(set(of(point, text, scheme, "").sides)) == len(point.options)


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

from collections import defaultdict

from hypothesis import given
from hypothesis import strategies as st

from hakam_corpus import searching

tagged = st.lists(st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from("XYZ")), max_size=4), max_size=12)


@given(tagged, st.integers(1, 4))
def test_variations_come_by_frequency_and_then_in_reading_order(sentences, most):
    contexts = defaultdict(lambda: defaultdict(list))
    for number, sentence in enumerate(sentences):
        words = ["", *(word for word, _tag in sentence), ""]
        for at, (_word, tag) in enumerate(sentence):
            contexts[tuple(words[at : at + 3])][tag].append((number, at))
    varied = [list(each.values()) for each in contexts.values() if len(each) > 1]
    varied.sort(key=lambda groups: -sum(map(len, groups)))
    texts = ["".join(f"\n{word}\t{tag}" for word, tag in sentence) for sentence in sentences]
    count, found = searching.variations(texts, most, whole=False)
    assert (count, [list(each.values()) for each in found]) == (len(varied), varied[:most])

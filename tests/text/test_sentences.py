import pytest
from hypothesis import given
from hypothesis import strategies as st

from onrecord.text.sentences import split_sentences


@pytest.mark.parametrize(
    ("locale", "sentences"),
    [
        ("en", ["Dr. Lee paid 3.50 at 5 p.m. today.", "Mail Ada.Byron@shop.com.", "ok?", "thanks"]),
        ("en", ["Come at 9 a.m.", 'He said "no."', "Order No. 5 is at https://shop.example/a?b=1 now."]),
        ("en", ["well... maybe.", "It is 20.", "30 is too much."]),
        ("de", ["Am 3. Mai, z.B. um 8.", "Danke."]),
    ],
)
def test_only_the_end_of_a_sentence_splits(locale, sentences):
    assert [each.text for each in split_sentences(" ".join(sentences), locale)] == sentences


def test_a_line_break_or_a_missed_space_splits():
    assert [each.text for each in split_sentences("Fine.What now\nBye")] == ["Fine.", "What now", "Bye"]


@given(st.text('aB3.!? \n"@', max_size=40))
def test_the_spans_hold_everything_but_space(text):
    sentences = split_sentences(text)
    assert all(text[each.start : each.end] == each.text for each in sentences)
    assert "".join("".join(each.text for each in sentences).split()) == "".join(text.split())

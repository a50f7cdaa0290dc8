"""The guard reads five languages, and lets nothing through in any other."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.guard_languages import measure
from onrecord.records.registry import Registry
from onrecord.reply.guard import Evidence, check
from onrecord.text.languages import SUPPORTED
from onrecord.text.setting import Setting
from tests.reply.guard.scenes import SETTING, codes


@pytest.mark.parametrize("locale", SUPPORTED)
async def test_true_replies_pass_and_the_same_words_fail_without_the_change(locale):
    counts, _ = await measure(locale, "tuning", show=False)
    assert counts["claim"] == counts["value"] == 0
    assert min(counts["error"], counts["removed"]) >= 0.95 * counts["announcements"] > 0


@pytest.mark.parametrize(
    "text",
    [
        "O seu reembolso foi enviado.",
        "Uw terugbetaling is onderweg.",
        "Palautus on lähetetty tilillesi tänään aamulla varhain.",
        "Ваш заказ отменён.",
        "返金しました。",
    ],
)
async def test_a_language_that_it_cannot_read_fails_closed(chat, text):
    assert await codes(chat, text) == ["unreadable_language"]


async def test_in_a_locale_that_it_cannot_read_even_two_words_fail(hire):
    chat = hire.app.conversation("c", user="mina", locale="pt")
    assert await codes(chat, "Reembolso efetuado.") == ["unreadable_language"]
    assert await codes(chat, "What can I do for you?") == []


PIECES = "I have been not refunded if and , : ( ) ? . \n - 1. $5 0,5 May 99 2027-13-45 25:61 A-17 “ ” { [ 1e999 ٣ ²"


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.text() | st.lists(st.sampled_from(PIECES.split(" "))).map(" ".join), st.sampled_from(SUPPORTED))
def test_any_text_gets_a_verdict_whose_spans_lie_within_it(text, locale):
    evidence = Evidence(Registry([]), Setting(SETTING.now, locale), texts=[text[::2]], user_words=[text[:9]])
    assert all(0 <= each.span[0] <= each.span[1] <= len(text) for each in check(text, evidence).problems)

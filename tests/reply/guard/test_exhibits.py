"""A reply points only at cards and files that are there."""

import pytest

from onrecord.facts import AttachmentNotShown, Turn
from onrecord.records.registry import Registry
from onrecord.reply.guard import Evidence, check
from tests.reply.guard.scenes import SETTING, codes, pay_back


def with_files(text, shown=()):
    lost = AttachmentNotShown(attachment_id="1", filename="wheel.jpg", reason="It is gone.")
    evidence = Evidence(Registry([]), SETTING, Turn(id="t", text="", facts=(lost,)), files=shown)
    return [problem.code for problem in check(text, evidence).problems]


async def test_a_button_needs_a_card(chat):
    assert await codes(chat, "Just press the button below.") == ["missing_card"]
    await chat.submit(pay_back(35))
    assert await codes(chat, "Just press the button below.") == []


@pytest.mark.parametrize("text", ["wheel.jpg shows a bent rim.", "I can see a bent rim in your photo."])
def test_a_file_that_was_not_shown_cannot_be_described(text):
    assert with_files(text) == ["unseen_file"]


def test_a_file_that_was_shown_can_be_described():
    assert with_files("The photo shows a bent rim.", shown=["rim.jpg"]) == []
    assert with_files("wheel.jpg shows a bent rim.", shown=["rim.jpg"]) == ["unseen_file"]


def test_saying_that_a_file_was_not_seen_describes_nothing():
    assert with_files("I couldn't open wheel.jpg. Could you send the photo again?") == []

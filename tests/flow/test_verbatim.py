import pytest

from onrecord.flow import Flow, Repair, Stack, Stage, is_true

TERMS = (
    "The deposit is not refundable after 30 days, "
    "and the bike must be returned to this shop before closing time."
)


def reading(text: str) -> Stack:
    stages = [
        Stage("terms", verbatim=text, next="ride", repair=Repair(escalate_after=2, escalate_to="desk")),
        Stage("ride", done=is_true("back")),
        Stage("desk", done=is_true("served")),
    ]
    return Stack(Flow("terms", stages))


def passes(text: str, speech: str) -> bool:
    stack = reading(text)
    stack.said(speech)
    return stack.get("verbatim:terms") is True


@pytest.mark.parametrize(
    ("speech", "passed"),
    [
        (f"Hello there! {TERMS} Is that fine?", True),
        (TERMS.replace("the bike", "bike"), True),
        (TERMS.upper().replace(",", ""), True),
        (TERMS.replace("30", "thirty"), True),
        (TERMS.replace("deposit", "deposet").replace("before", "before the"), True),
        (
            TERMS.replace("deposit", "deposet").replace("before", "before the").replace("the bike", "bike"),
            False,
        ),
        (TERMS.replace("not ", ""), False),
        (TERMS.replace("30", "13"), False),
        (TERMS.replace("shop", "ship"), False),
        (TERMS.replace("days,", "days, well,"), False),
        (TERMS[:-15], False),
    ],
)
def test_f24_slips_pass_and_changes_of_meaning_do_not(speech, passed):
    assert passes(TERMS, speech) is passed


@pytest.mark.parametrize(
    ("text", "speech", "passed"),
    [
        ("The fee is $1,000.00.", "the fee is $1000", True),
        ("The fee is $1.50.", "the fee is $150", False),
        ("The fee is $5.", "the fee is €5", False),
        ("The fee is 5", "the fee is 5%", False),
        ("The change is 5.", "the change is -5", False),
        ("The fee is .5", "the fee is 5", False),
        ("We send an e-mail.", "we send an email", True),
        ("It is non-refundable.", "it is non refundable", True),
        ("Calls are recorded.", "calls are recorder", False),
        (
            "We will never sell any of your data to other firms.",
            "We will sever sell any of your data to other firms.",
            False,
        ),
        (
            "We insure each of our bikes for up to a million.",
            "We insure each of our bikes for up to a billion.",
            False,
        ),
    ],
)
def test_numbers_signs_and_negations_must_be_exact(text, speech, passed):
    assert passes(text, speech) is passed


def test_a_later_miss_does_not_undo_a_pass():
    stack = reading(TERMS)
    assert stack.pending_verbatim == {"terms": TERMS}
    stack.said(TERMS)
    stack.said("Anything else?")
    stack.settle()
    assert (stack.active, stack.pending_verbatim) == (("ride",), {})


def test_f25_a_text_that_is_never_read_escalates_and_does_not_go_on():
    stack = reading(TERMS)
    stack.turn()
    stack.turn()
    assert stack.active == ("desk",)


def test_a_verbatim_stage_quotes_its_text_and_cannot_be_interrupted():
    stack = reading(TERMS)
    assert TERMS in stack.postures[0]
    assert stack.timing.interruptible is False

import pytest

from onrecord.flow import Flow, Stack, Step, Timing, is_true
from tests.flow.hire import HIRE, at_pay, at_pick, digress


def test_f26_the_timing_of_active_steps_is_merged():
    flow = Flow("f", [Step("a", done=is_true("a")), Step("b", done=is_true("b"))]).with_timing(
        {
            "a": Timing(reprompt_after_ms=8000, end_of_speech_ms=400, interruptible=True, reprompt="Hello?"),
            "b": Timing(reprompt_after_ms=5000, end_of_speech_ms=900, interruptible=False, reprompt="Well?"),
        }
    )
    assert Stack(flow).timing == Timing(
        reprompt_after_ms=5000, end_of_speech_ms=900, interruptible=False, reprompt="Hello?"
    )


@pytest.mark.parametrize(
    ("ground", "filled"),
    [
        ("{name} has {bags}{gone}.", ("Ada has [1,2].",)),
        ("{name?known:new} {zero?some:none} {gone?a:b}", ("known none b",)),
        ("one\n{gone}\n{user:tier}", ("one\ngold",)),
        ("{gone}", ()),
    ],
)
def test_a_ground_is_filled_from_the_state(ground, filled):
    flow = Flow("f", [Step("a", done=is_true("a"), ground=ground)])
    assert (
        Stack(flow, values={"name": "Ada", "bags": [1, 2], "zero": 0, "user:tier": "gold"}).grounds == filled
    )


def test_a_terminal_step_speaks_until_the_next_turn():
    stack = at_pay(agreed=True)
    stack.succeeded("charge")
    assert stack.postures == ("Wish them a good ride.",)
    stack.turn()
    assert stack.postures == ()


def test_a_prompt_tells_what_a_stage_still_needs():
    [picking], [paying] = at_pick().prompts, at_pay().prompts
    assert (picking.ask, picking.missing, paying.commit) == ("Which bike?", ("bike",), "charge")


def test_wording_can_be_replaced_for_one_conversation():
    stack = Stack(HIRE)
    assert stack.set_posture("who", "Be brief.") and stack.set_ground("who", "A regular.")
    assert not stack.set_posture("answer", "Not a main step.")
    restored = Stack.load(HIRE, stack.dump())
    assert (restored.postures, restored.grounds) == (("Be brief.",), ("A regular.",))
    assert Stack(HIRE).postures == ("Check the rider's id.",)


def test_a_snapshot_covers_every_known_tool_and_changes_nothing():
    stack = at_pay()
    digress(stack, "help")
    before = stack.dump()
    snapshot = stack.snapshot()
    assert (snapshot.allowed_tools, set(snapshot.blocked_tools)) == (
        ("faq",),
        {"charge", "check_id", "weather"},
    )
    assert snapshot.active_progress["answer"].desc == "helped is true"
    assert repr(stack) == "<Stack hire > help: active=['answer'], done=['who', 'pick'], enforce>"
    assert stack.dump() == before

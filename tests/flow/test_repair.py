import pytest

from onrecord.flow import Repair, Stack
from tests.flow.hire import HIRE, at_pick, digress


def test_f16_stalls_reprompt_and_then_escalate():
    stack = at_pick()
    stack.turn()
    assert not stack.prompts[0].reprompt
    stack.turn()
    assert stack.get("repair:pick:reprompt") is True
    stack.turn(counted=False)
    digress(stack, "help")
    stack.write({"helped": True})
    stack.turn()
    assert "desk" not in stack.done
    stack.turn()
    assert (stack.done, stack.active) == (("who", "pick", "desk"), ())
    assert (stack.get("repair:pick:reprompt"), stack.get("repair:pick:escalate")) == (False, True)


def test_f17_an_answer_on_the_last_try_does_not_escalate():
    stack = at_pick()
    stack.turn()
    stack.turn()
    stack.write({"bike": "Tandem"})
    stack.turn()
    assert stack.active == ("pay",)
    assert not stack.get("repair:pick:escalate")


@pytest.mark.parametrize("setback", [Stack.interrupted, lambda stack: stack.failed("stock")])
def test_f18_a_second_setback_escalates_with_no_turn(setback):
    policy = Repair(escalate_after_interruptions=2, escalate_after_tool_failures=2, escalate_to="desk")
    stack = at_pick(HIRE.with_repair({"pick": policy}))
    setback(stack)
    assert stack.active == ("pick",)
    setback(stack)
    assert "desk" in stack.done


def test_without_a_target_only_the_flag_rises():
    stack = Stack(HIRE.with_repair({"who": Repair(escalate_after=1)}))
    stack.turn()
    assert (stack.active, stack.get("repair:who:escalate")) == (("who",), True)


def test_a_step_in_a_digression_starts_each_visit_with_no_trouble():
    stack = Stack(HIRE.with_repair({"answer": Repair(escalate_after=1)}))
    digress(stack, "help")
    stack.turn()
    assert stack.get("repair:answer:escalate") is True
    stack.write({"helped": True, "intent:help": None})
    stack.turn()
    stack.write({"helped": None})
    digress(stack, "help")
    assert (stack.active, stack.get("repair:answer:escalate")) == (("answer",), False)

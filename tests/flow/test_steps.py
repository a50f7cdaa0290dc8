from decimal import Decimal

import pytest

from onrecord.errors import InvalidInput
from onrecord.flow import (
    Before,
    Edge,
    Enter,
    Expr,
    Flow,
    Repair,
    Reset,
    Stack,
    Stage,
    StateKey,
    Step,
    always,
    done,
    eq,
    is_true,
    value_of,
)
from tests.flow.hire import HIRE, at_pay, hire, settled

AGAIN = hire(constraints=[Reset(["pay"], is_true("again"))])


def test_f2_a_write_latches_nothing_until_the_stack_settles():
    stack = Stack(HIRE)
    stack.write({"id_ok": True, "bike": "Tandem"})
    assert stack.active == ("who",)
    stack.settle()
    assert (stack.done, stack.active) == (("who", "pick"), ("pay",))


def test_f15_a_reset_renews_once_and_withdraws_the_confirmation():
    stack = at_pay(AGAIN, agreed=True)
    stack.succeeded("charge")
    assert stack.write({"again": True}).withdrawn == ("charge",)
    assert (stack.get("agreed"), stack.get("id_ok")) == (None, True)
    stack.write({"agreed": True})
    assert stack.admits("charge")
    stack.succeeded("charge")
    assert not stack.admits("charge")


def test_f23_branches_that_meet_need_only_one_to_be_taken():
    flow = Flow(
        "fork",
        [
            Stage("ask", collect="way", next={"left": eq("way", "l"), "right": eq("way", "r")}),
            Stage("left", done=always, next="wrap"),
            Stage("right", done=always, next="wrap"),
            Stage("wrap", done=is_true("wrapped")),
        ],
    )
    assert settled(flow, way="r").active == ("wrap",)


def test_a_stage_needs_every_after_as_well_as_a_branch():
    flow = Flow(
        "both",
        [
            Stage("a", collect="a", next="last"),
            Stage("b", collect="b", repair=Repair(escalate_after=1, escalate_to="desk")),
            Stage("last", after="b", done=is_true("over")),
            Stage("desk", terminal=True),
        ],
    )
    gave_up = settled(flow, a=1)
    assert gave_up.active == ("b",)
    gave_up.turn()
    assert gave_up.active == ()
    assert settled(flow, b=1).active == ("a",)
    assert settled(flow, a=1, b=1).active == ("last",)


def test_f29_a_step_is_newly_active_once_and_again_after_reopening():
    stack = at_pay(AGAIN, agreed=True)
    assert stack.take_newly_active() == ("pay",)
    stack = Stack.load(AGAIN, stack.dump())
    assert stack.take_newly_active() == ()
    stack.succeeded("charge")
    stack.write({"again": True})
    assert stack.take_newly_active() == ("pay",)


def test_an_enter_action_is_named_after_its_step_by_default():
    stack = Stack(Flow("f", [Step("look", done=is_true("seen"), enter=Enter(print))]))
    assert stack.enter_action("look") == Enter(print, name="look")


def test_eligibility_lapses_with_its_edge_but_done_stays_done():
    flow = Flow(
        "f", [Step("a", done=is_true("a")), Step("b", after=Edge("a", is_true("go")), done=is_true("b"))]
    )
    stack = settled(flow, a=True, go=True)
    assert stack.active == ("b",)
    stack.write({"a": False, "go": False})
    assert (stack.done, stack.active) == (("a",), ())


def test_a_round_is_judged_on_the_marking_at_its_start():
    flow = Flow("f", [Step("a", done=~done("b")), Step("b", done=~done("a")), Step("c", done=done("b"))])
    assert Stack(flow).done == ("a", "b", "c")


def test_without_a_terminal_step_the_last_steps_complete_the_flow():
    flow = Flow(
        "f", [Step("a", done=is_true("a")), Step("b", done=is_true("b"))], constraints=[Before("a", "b")]
    )
    assert not settled(flow, b=True).complete
    assert settled(flow, a=True, b=True).complete


def test_a_stack_can_start_from_an_existing_marking():
    assert Stack(HIRE, main=at_pay().main_marking).active == ("pay",)


@pytest.mark.parametrize(
    "values", [{"confirmed:charge": True}, {"price": Decimal(1)}, {"price": float("nan")}]
)
def test_an_engine_key_or_a_value_outside_json_is_rejected_whole(values):
    stack = Stack(HIRE)
    with pytest.raises(InvalidInput):
        stack.write({"id_ok": True, **values})
    assert stack.values == {}


def test_computed_keys_follow_their_inputs_in_dependency_order():
    flow = Flow(
        "f",
        [Step("fill", done=is_true("big"))],
        state={"price": StateKey("number", default=30)},
        computed={"big": value_of("total") > 100, "total": value_of("count") * value_of("price")},
    )
    stack = settled(flow, count=4)
    assert (stack.get("total"), stack.complete, flow.type_of("price")) == (120, True, "number")
    stack.write({"count": None})
    assert stack.values == {"price": 30}


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        (value_of("two") / 0, None),
        (value_of("yes") + 1, None),
        (value_of("two") * 1e308, None),
        (Expr("eq", value_of("gone"), 1), None),
        (Expr("eq", value_of("two"), 2.0), True),
        (Expr("min", 5, value_of("two") - 1), 1),
        (Expr("not", value_of("two")), True),
        (Expr("if", value_of("gone"), "a", "b"), "b"),
        (Expr("coalesce", value_of("gone"), False, 1), False),
        (Expr("concat", "n=", value_of("gone"), value_of("two")), "n=2"),
        (Expr("count_true", "yes", "two", "gone"), 1),
    ],
)
def test_an_expression_has_a_value_only_when_its_operands_fit(expression, value):
    flow = Flow("f", [Step("end", terminal=True)], computed={"result": expression})
    assert settled(flow, two=2, yes=True).get("result") == value

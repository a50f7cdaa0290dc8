import pytest

from onrecord.flow import (
    Commit,
    Expr,
    Flow,
    Moves,
    Reset,
    Stack,
    Stage,
    Step,
    called_ok,
    done,
    eq,
    is_true,
    value_of,
)
from tests.flow.hire import at_pay, at_pick, code, digress, settled


def test_f19_a_corrected_slot_withdraws_the_confirmation_at_once():
    stack = at_pay(agreed=True)
    assert stack.write({"bike": "Tandem"}) == Moves(withdrawn=("charge",), corrected=("bike",))
    assert (code(stack, "charge"), stack.get("agreed"), stack.get("id_ok")) == ("not_yet", None, True)


def test_f20_a_yes_in_the_same_write_as_a_correction_does_not_count():
    stack = at_pay()
    stack.write({"bike": "Tandem", "agreed": True})
    assert stack.get("agreed") is None


@pytest.mark.parametrize(
    ("values", "corrected"),
    [
        (["City Bike", "city bike."], False),
        (["1.50", "150"], True),
        (["A", None, "B"], True),
        (["A", None, "a"], False),
        (["$5", "€5"], True),
        ([2, 2.0], False),
        ([1, True], True),
    ],
)
def test_f21_only_a_real_difference_is_a_correction(values, corrected):
    stack = at_pick()
    for value in values:
        stack.write({"bike": value})
    assert bool(stack.get("correction:bike")) is corrected


def test_f22_a_correction_never_renews_once():
    stack = at_pay(agreed=True)
    stack.succeeded("charge")
    stack.write({"bike": "Tandem"})
    stack.write({"agreed": True})
    assert code(stack, "charge") == "once"


def test_a_correction_inside_a_digression_reaches_the_main_flow():
    stack = at_pay(agreed=True)
    digress(stack, "help")
    stack.write({"bike": "Tandem"})
    assert code(stack, "charge") == "not_yet"


@pytest.mark.parametrize("guard", [done("confirm"), is_true("ready")], ids=["a step", "a computed key"])
def test_a_yes_that_a_commit_reads_at_one_remove_is_withdrawn_too(guard):
    stages = [
        Stage("pick", collect="bike", next="confirm"),
        Stage("confirm", done=is_true("agreed"), next="pay"),
        Stage("pay", commit=Commit("charge", guard), done=called_ok("charge")),
    ]
    ready = Expr("all", value_of("agreed"), value_of("price") > 0)
    stack = settled(Flow("f", stages, computed={"ready": ready}), bike="A", price=9, agreed=True)
    assert stack.admits("charge")
    stack.write({"bike": "B"})
    stack.settle()
    assert (code(stack, "charge"), stack.active, stack.get("price")) == ("not_yet", ("confirm",), 9)


def test_the_flag_lasts_until_the_next_turn_ends():
    stack = at_pay()
    stack.write({"bike": "Tandem"})
    stack.settle()
    assert stack.get("correction:bike") is True
    stack.turn()
    assert stack.get("correction:bike") is None


def test_a_correction_does_not_undo_an_escalation():
    stack = at_pick()
    for _ in range(3):
        stack.turn()
    stack.write({"bike": "Tandem"})
    stack.write({"bike": "Trike"})
    assert stack.done == ("who", "pick", "desk")


def test_the_collecting_stage_reopens_when_no_branch_fits_the_new_value():
    flow = Flow(
        "f", [Stage("ask", collect="size", next={"end": eq("size", "s")}), Stage("end", terminal=True)]
    )
    stack = settled(flow, size="s")
    stack.write({"size": "xl"})
    assert (stack.done, stack.active) == ((), ("ask",))


def test_each_correction_of_a_watched_slot_clears_its_keys_and_fires_resets():
    flow = Flow(
        "f",
        [Step("quote", allow="price", done=called_ok("price"))],
        constraints=[Reset("quote", is_true("correction:day"))],
    ).with_corrections({"day": ["fare"]})
    stack = Stack(flow, values={"day": "Monday"})
    for day in ("Tuesday", "Friday"):
        stack.succeeded("price")
        stack.write({"day": day, "fare": 9})
        assert (stack.active, stack.get("fare")) == (("quote",), None)

from dataclasses import replace

import pytest

from onrecord.flow import (
    Commit,
    Digression,
    Flow,
    Question,
    Reset,
    Scope,
    Stack,
    Stage,
    Step,
    called_ok,
    decided,
    is_true,
)
from tests.flow.hire import code

SURE = Flow(
    "cancel",
    [
        Stage("ask", next={"act": decided("sure")}),
        Stage("act", commit=Commit("cancel", decided("sure")), next="after"),
        Stage("after", allow="survey", done=is_true("rated")),
    ],
    digressions=[
        Digression(
            "person",
            [Stage("transfer", allow="transfer", done=called_ok("transfer"))],
            trigger=decided("human") & is_true("open"),
        )
    ],
)
SEATS = Flow(
    "seats",
    [Stage("pick", collect="seat", next="book"), Stage("book", commit="book")],
    questions={"which": Question("choice", "Which seat?", options_from="found.seats", writes="seat")},
)
FOUND = {"found": {"seats": [{"id": "4A", "window": True}, "9C"]}}


def test_f27_an_answer_keeps_its_edge_open_but_not_its_commit():
    stack = Stack(SURE)
    stack.decide({"sure": True})
    assert stack.admits("cancel")
    stack.message()
    assert (stack.active, code(stack, "cancel")) == (("act",), "not_yet")


def test_a_kept_answer_is_dropped_when_its_source_reopens():
    stack = Stack(replace(SURE, constraints=[Reset("ask", is_true("again"))]))
    stack.decide({"sure": True})
    stack.message()
    stack.write({"again": True})
    stack.decide({"sure": False})
    assert stack.active == ("ask",)


def test_an_answer_opens_a_gate_for_good_only_when_the_step_has_been_reached():
    steps = [Step("a", done=is_true("a")), Step("b", after="a", gate=decided("go"), done=is_true("b"))]
    stack = Stack(Flow("f", steps))
    stack.decide({"go": True})
    stack.message()
    stack.write({"a": True})
    stack.settle()
    assert stack.active == ()
    stack.decide({"go": True})
    stack.message()
    assert stack.active == ("b",)


def test_f28_an_answer_opens_a_digression_in_the_middle_of_a_turn():
    stack = Stack(SURE, values={"open": True})
    assert stack.offers("transfer") and not stack.admits("transfer")
    assert stack.gate_scope(["transfer"]).questions == {"human"}
    stack.decide({"human": True})
    assert stack.admits("transfer")


def test_only_what_answers_alone_can_reach_is_offered():
    stack = Stack(SURE)
    assert (stack.frontier, stack.offered_tools()) == (("act",), ("cancel",))


def test_scopes_hold_the_questions_that_matter():
    stack = Stack(SURE)
    assert stack.decision_scope() == Scope(frozenset({"sure", "human"}), frozenset({"open"}))
    assert stack.gate_scope(["cancel"]).questions == {"sure"}
    assert stack.gate_scope(["survey"]) == Scope()


@pytest.mark.parametrize(
    ("answer", "certainty", "seat"),
    [
        ("4A", 0.9, {"id": "4A", "window": True}),
        ("9C", 0.6, "9C"),
        ("9C", 0.5, None),
        ("1A", 1, None),
        ("none_of_these", 1, None),
    ],
)
def test_only_a_sure_and_listed_answer_is_written(answer, certainty, seat):
    stack = Stack(SEATS, values=FOUND)
    stack.decide({"which": answer}, certainty={"which": certainty})
    assert stack.get("seat") == seat


def test_a_question_that_fills_a_slot_is_asked_before_the_tool_behind_it():
    assert Stack(SEATS, values=FOUND).gate_scope(["book"]).questions == {"which"}

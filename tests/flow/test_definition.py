import pytest

from onrecord.errors import DefinitionError
from onrecord.flow import (
    Before,
    Commit,
    Digression,
    Flow,
    InvalidFlow,
    Question,
    Repair,
    Stack,
    Stage,
    Step,
    always,
    decided,
    done,
    is_true,
    value_of,
)
from tests.flow.hire import HIRE

END = Step("end", terminal=True)


def test_every_fault_is_reported_at_once_with_its_place():
    with pytest.raises(InvalidFlow) as caught:
        Flow(
            "bad",
            [Step("pay", after="gret", done=always), Step("greet")],
            confirm_tools=["charge"],
            digressions=[Digression("d", [Step("pay", terminal=True)], trigger=always)],
        )
    assert [fault.place for fault in caught.value.faults] == [
        ("steps", 0, "after", 0),
        ("steps", 1),
        ("confirm_tools",),
        ("digressions", 0, "steps", 0),
    ]
    assert "Did you mean 'greet'?" in str(caught.value)


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ({"steps": [END, Step("a", after="end", done=always)], "constraints": [Before("a", "end")]}, "cycle"),
        (
            {"steps": [Stage("a", commit=Commit("pay", always), next="b"), Stage("b", done=always)]},
            "unconfirmed",
        ),
        ({"steps": [Stage("a", collect="confirmed:pay")]}, "Only the engine writes"),
        ({"steps": [Stage("a", done=always), END]}, "mixed"),
        ({"steps": [Step("a", done=always, repair=Repair(escalate_to="end")), END]}, "Only a stage"),
        (
            {"steps": [END], "digressions": [Digression("d", [Step("x", done=done("end"))], trigger=always)]},
            "no step",
        ),
        ({"steps": [END], "computed": {"a": value_of("b"), "b": value_of("derived:a")}}, "each other"),
        (
            {"steps": [Step("a", done=decided("shure"))], "questions": {"sure": Question("boolean", "?")}},
            "'sure'",
        ),
        (
            {
                "steps": [Step("a", done=decided("q", "blu"))],
                "questions": {"q": Question("choice", "?", criteria=["blue"])},
            },
            "no option 'blu'",
        ),
    ],
)
def test_a_wrong_definition_is_refused_when_it_is_made(definition, message):
    with pytest.raises(DefinitionError, match=message):
        Flow("bad", **definition)


def test_a_key_where_a_guard_belongs_is_explained():
    with pytest.raises(DefinitionError, match="takes a guard, not 'id_ok'"):
        Stage("who", done="id_ok")


def test_an_app_tells_a_flow_its_tools_without_changing_it():
    bound = HIRE.with_tools(["check_id", "charge", "faq", "hours", "wipe"], read_only=["hours"])
    assert (bound.read_only, HIRE.tools) == (("hours",), None)
    assert [warning.split("'")[1] for warning in bound.warnings] == ["wipe"]


def test_a_tool_that_the_app_lacks_is_a_fault():
    with pytest.raises(InvalidFlow, match=r"no tool 'charge'\. Did you mean 'charge_card'"):
        HIRE.with_tools(["check_id", "charge_card", "faq"])


def test_a_stage_that_ends_before_its_commit_can_run_gives_a_warning():
    [warning] = Flow("f", [Stage("a", collect="day", commit=Commit("book", is_true("agreed")))]).warnings
    assert "before its commit" in warning


def test_policies_can_be_attached_and_read_back():
    flow = HIRE.with_verbatim({"answer": "No refunds."}).with_repair({"who": Repair()})
    assert (flow.verbatim_texts, list(flow.repair_policies)) == ({"answer": "No refunds."}, ["who", "pick"])
    assert (list(flow.timing_policies), flow.watched) == (["answer"], {"bike": ()})
    with pytest.raises(InvalidFlow, match="Did you mean 'pick'"):
        HIRE.with_repair({"pik": Repair()})


def test_a_flow_keeps_none_of_the_callers_lists():
    allow = ["look"]
    flow = Flow("f", [Step("a", allow=allow, done=is_true("a"))])
    allow.append("wipe")
    assert not Stack(flow).admits("wipe")

"""Promises that hold for any order of events, on the hire flow and on generated ones."""

import json
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from onrecord.errors import InvalidInput
from onrecord.flow import (
    Commit,
    Digression,
    Flow,
    Marking,
    NeverUntil,
    Once,
    Repair,
    Reset,
    Stack,
    Stage,
    called_ok,
    decided,
    intent,
    is_set,
    is_true,
)
from tests.flow.hire import HIRE, at_pay, digress

thorough = settings(derandomize=True, database=None, deadline=None, max_examples=120)

TOOLS = ["charge", "faq", "check_id"]
FLAGS = ["id_ok", "agreed", "helped", "intent:help", "intent:over", "intent:quit"]

tools = st.sampled_from(TOOLS)
guards = st.recursive(
    st.sampled_from([*map(is_true, FLAGS[:3]), is_set("bike"), decided("sure"), *map(called_ok, TOOLS)]),
    lambda part: (
        part.map(lambda a: ~a)
        | st.builds(lambda a, b, both: a & b if both else a | b, part, part, st.booleans())
    ),
    max_leaves=3,
)


@st.composite
def stages(draw, prefix):
    names = [f"{prefix}{index}" for index in range(draw(st.integers(1, 3)))] + [f"{prefix}end"]
    made = []
    for index, name in enumerate(names[:-1]):
        later = st.sampled_from(names[index + 1 :])
        made.append(
            Stage(
                name,
                collect=draw(st.sampled_from([[], ["bike"]])),
                allow=draw(st.lists(tools, max_size=2)),
                commit=draw(st.none() | st.builds(Commit, tools, guards)),
                next={names[index + 1]: draw(guards), draw(later): draw(guards)},
                repair=draw(st.none() | later.map(lambda to: Repair(escalate_after=3, escalate_to=to))),
            )
        )
    return [*made, Stage(names[-1], terminal=True)]


@st.composite
def generated_flows(draw):
    resume = draw(st.sampled_from(["previous", "restart", "terminate"]))
    side = Digression("help", draw(stages("h")), trigger=intent("help") | decided("human"), resume=resume)
    return Flow(
        "generated",
        draw(stages("m")),
        digressions=[side, *HIRE.digressions[1:]],
        constraints=[Once("charge"), NeverUntil("charge", is_true("id_ok") & is_true("agreed"))],
        ambient=draw(st.lists(tools, max_size=2)),
    )


flows = st.just(HIRE) | generated_flows()
batches = st.dictionaries(
    st.sampled_from(FLAGS), st.sampled_from([True, True, None]), max_size=2
) | st.sampled_from(
    [{"bike": "A"}, {"bike": "B"}, {"bike": None}, {"id_ok": True, "agreed": True, "bike": "A"}]
)
events = st.lists(
    st.one_of(
        st.tuples(st.sampled_from(["write", "hear"]), batches),
        st.tuples(st.sampled_from(["turn", "turn", "settle", "message", "interrupted", "take_newly_active"])),
        st.tuples(st.sampled_from(["started", "succeeded", "failed"]), tools),
        st.tuples(st.just("decide"), st.dictionaries(st.sampled_from(["sure", "human"]), st.booleans())),
    ),
    min_size=10,
    max_size=40,
)


def play(stack, event):
    name, *arguments = event
    if name == "hear":
        return stack.message(), stack.write(*arguments, lapsing=True), stack.turn()
    return getattr(stack, name)(*arguments)


@thorough
@given(flows, guards, events)
def test_f30_saving_and_loading_after_every_event_changes_nothing(flow, again, run):
    flow = replace(flow, constraints=[*flow.constraints, Reset([stage.id for stage in flow.steps], again)])
    unbroken, restored = Stack(flow), Stack(flow)
    for event in run:
        restored = Stack.load(flow, json.loads(json.dumps(restored.dump())))
        assert play(restored, event) == play(unbroken, event)
        assert (restored.snapshot(), restored.prompts) == (unbroken.snapshot(), unbroken.prompts)
        assert (restored.dump(), restored.fingerprint()) == (unbroken.dump(), unbroken.fingerprint())


@thorough
@given(flows, events)
def test_no_order_of_events_gets_a_tool_past_once_or_never_until(flow, run):
    # Ambient and confirmed from the start, so that only the two constraints stand in its way.
    stack = Stack(flow.with_ambient("charge"), values={"id_ok": True, "agreed": True})
    calls = Counter()
    for event in run:
        play(stack, event)
        calls[event[0]] += event[1:] == ("charge",)
        if event == ("failed", "charge"):
            calls["started"] = max(0, calls["started"] - 1)
        if stack.admits("charge"):
            assert (calls["succeeded"], calls["started"]) == (0, 0)
            assert (stack.get("id_ok"), stack.get("agreed")) == (True, True)


@thorough
@given(flows, events)
def test_a_refused_call_always_has_a_reason(flow, run):
    stack = Stack(flow)
    for event in run:
        play(stack, event)
        for tool in [*TOOLS, "unheard_of"]:
            refusal = stack.refusal(tool)
            assert stack.admits(tool) is (refusal is None)
            assert refusal is None or (
                refusal.code and refusal.reason.strip() and "None" not in refusal.reason
            )


@thorough
@given(flows, events)
def test_neither_a_copy_nor_a_dump_is_touched_by_later_events(flow, run):
    stack = Stack(flow)
    for event in run:
        copy, saved = stack.copy(), stack.dump()
        text = json.dumps(saved)
        play(stack, event)
        assert copy.dump() == saved == json.loads(text)


def test_an_edited_flow_drops_unknown_ids_and_keeps_successes():
    stack = at_pay(agreed=True)
    digress(stack, "help")
    stack.succeeded("charge")
    edited = Flow("hire", [Stage("who", done=is_true("id_ok")), Stage("settle_up", commit="charge")])
    restored = Stack.load(edited, stack.dump())
    assert (restored.overlay_path, restored.marking) == ((), Marking({"who"}, {"charge": 1}))
    assert restored.refusal("charge").code == "once"


def test_loading_something_that_is_no_stack_is_an_error():
    with pytest.raises(InvalidInput, match="not a saved stack"):
        Stack.load(HIRE, {"steps": []})

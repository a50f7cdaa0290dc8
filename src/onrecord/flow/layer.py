"""The monitor of one layer: which steps are eligible, how they latch, and how they re-open."""

from collections.abc import Collection, Iterable
from typing import Any

from onrecord.flow.guards import Guard
from onrecord.flow.keys import Values, decision_key, escalate_key, reprompt_key, verbatim_key
from onrecord.flow.marking import Marking
from onrecord.flow.plan import Plan
from onrecord.flow.steps import Step

GATE = ""


class Layer:
    __slots__ = ("_waiting", "marking", "plan")

    def __init__(self, plan: Plan, marking: Marking) -> None:
        self.plan = plan
        self.marking = marking
        self._waiting: list[Step] | None = None

    def copy(self) -> "Layer":
        twin = Layer(self.plan, self.marking.copy())
        twin._waiting = self._waiting
        return twin

    @property
    def waiting(self) -> list[Step]:
        """The open steps that come first or follow a done one. No other step can be eligible."""
        if self._waiting is None:
            plan, done = self.plan, self.marking.done
            reached = {follower for step in done for follower in plan.followers.get(step, ())}
            self._waiting = [plan.steps[step] for step in plan.in_order(reached.union(plan.roots) - done)]
        return self._waiting

    @property
    def complete(self) -> bool:
        plan, done = self.plan, self.marking.done
        if plan.required:
            return done.issuperset(plan.required)
        return not plan.terminals.isdisjoint(done) if plan.terminals else plan.last_steps <= done

    def active(self, values: Values) -> list[Step]:
        return [step for step in self.waiting if not step.terminal and self.eligible(step, values)]

    def eligible(self, step: Step, values: Values) -> bool:
        done = self.marking.done
        if step.edges:
            met = (e.step in done and self.is_open(step.id, e.step, e.when, values) for e in step.edges)
            if not (any(met) if step.join == "any" else all(met)):
                return False
        return done.issuperset(self.plan.before.get(step.id, ())) and self.is_open(
            step.id, GATE, step.gate, values
        )

    def is_open(self, step: str, source: str, guard: Guard | None, values: Values) -> bool:
        """Whether the guard on a way into the step holds, now or with the answers that once opened it."""
        if guard is None or guard.holds(values, self.marking):
            return True
        answers = self.marking.held.get((step, source))
        return answers is not None and guard.holds({**values, **answers}, self.marking)

    def latch(self, values: Values) -> bool:
        """Latches in rounds until nothing moves, and tells whether anything did."""
        plan, marking = self.plan, self.marking
        moved = False
        candidates = self.waiting
        while ready := [step for step in candidates if self._ready(step, values)]:
            moved = True
            marking.done.update(step.id for step in ready)
            marking.just_ended.update(step.id for step in ready if step.terminal)
            # Values stand still meanwhile, so only steps that watch these can move next.
            stirred = {watcher for step in ready for watcher in plan.watchers.get(step.id, ())}
            candidates = [plan.steps[step] for step in stirred if step not in marking.done]
        if moved:
            self._waiting = None
        return moved

    def _ready(self, step: Step, values: Values) -> bool:
        finished = step.terminal or (step.done is not None and step.done.holds(values, self.marking))
        return finished and self.eligible(step, values)

    def hold_answers(self, values: Values) -> None:
        """Remembers the answers that open an edge or a gate, since they lapse with the next message."""
        for step in self.plan.steps.values():
            for edge in step.edges:
                if edge.when is not None and edge.when.questions and edge.step in self.marking.done:
                    self._hold(step.id, edge.step, edge.when, values)
            if step.gate is not None and step.gate.questions and self.eligible(step, values):
                self._hold(step.id, GATE, step.gate, values)

    def _hold(self, step: str, source: str, guard: Guard, values: Values) -> None:
        answers = {key: values[key] for key in map(decision_key, guard.questions) if key in values}
        if answers and guard.holds(values, self.marking):
            self.marking.held[step, source] = answers

    def reopen(self, steps: Collection[str], values: dict[str, Any]) -> None:
        marking, reopened = self.marking, set(steps)
        marking.done -= reopened
        marking.entered -= reopened
        marking.just_ended -= reopened
        marking.held = {way: kept for way, kept in marking.held.items() if not self._touches(way, reopened)}
        for step in reopened:
            marking.trouble.pop(step, None)
            values.pop(verbatim_key(step), None)
            lower_flags(values, [reprompt_key(step), escalate_key(step)])
        self._waiting = None

    def _touches(self, way: tuple[str, str], reopened: set[str]) -> bool:
        step, source = way
        # A gate was opened for the steps that led to it, so it closes again with them.
        sources = self.plan.sources(self.plan.steps[step]) if source == GATE else [source]
        return step in reopened or not reopened.isdisjoint(sources)

    def tools_finishing(self, steps: Iterable[str]) -> list[str]:
        """The tools that the `done` guards of these steps name."""
        guards = (self.plan.steps[step].done for step in steps)
        return [tool for guard in guards if guard is not None for tool in guard.tools]

    def forget(self, tools: Iterable[str]) -> None:
        for tool in tools:
            self.marking.successes.pop(tool, None)

    def escalated(self, stage: str, values: Values) -> bool:
        """Whether the stage completed by giving up."""
        return bool(self.plan.stages[stage].escalate_to) and values.get(escalate_key(stage)) is True


def lower_flags(values: dict[str, Any], flags: Iterable[str]) -> bool:
    """Turns the raised ones false, and tells whether there were any."""
    raised = [flag for flag in flags if values.get(flag) is True]
    values.update(dict.fromkeys(raised, False))
    return bool(raised)

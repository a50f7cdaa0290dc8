"""What the answers to declared questions could change: the frontier, the offered tools, and what to ask."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from onrecord.flow.admission import judge
from onrecord.flow.guards import AllOf, AnyOf, Decided, Done, Guard, Not
from onrecord.flow.layer import GATE, Layer
from onrecord.flow.plan import Digression
from onrecord.flow.position import Position
from onrecord.flow.steps import Step


@dataclass(frozen=True)
class Scope:
    """The questions worth asking about a message, and the state keys that bear on them."""

    questions: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()


class _Outlook:
    """Reads one layer with every answer left open."""

    def __init__(self, position: Position, layer: Layer) -> None:
        self.values, self.layer = position.values, layer
        self.answered_keys = {question.writes for question in (position.flow.questions or {}).values()}
        self.may_finish: set[str] = set()

    def could_be(self, wanted: bool, guard: Guard) -> bool:
        if isinstance(guard, Not):
            return self.could_be(not wanted, guard.guard)
        if isinstance(guard, AllOf | AnyOf):
            join = all if isinstance(guard, AllOf) == wanted else any
            return join(self.could_be(wanted, part) for part in guard.parts)
        if isinstance(guard, Decided) or (isinstance(guard, Done) and guard.step in self.may_finish):
            return True
        return (
            not self.answered_keys.isdisjoint(guard.keys)
            or guard.holds(self.values, self.layer.marking) == wanted
        )

    def frontier(self) -> list[Step]:
        plan, done = self.layer.plan, self.layer.marking.done
        reached: set[str] = set()
        pending = list(self.layer.waiting)
        while pending:
            step = pending.pop()
            if step.id in done or step.id in self.may_finish or not self._may_be_eligible(step):
                continue
            reached.add(step.id)
            if step.terminal or (step.done is not None and self.could_be(True, step.done)):
                self.may_finish.add(step.id)
                pending += (plan.steps[watcher] for watcher in plan.watchers.get(step.id, ()))
        reached -= {step.id for step in self.layer.active(self.values)}
        steps = plan.steps_in_order(reached)
        return [
            step
            for step in steps
            if not step.terminal and step.done is not None and self.could_be(False, step.done)
        ]

    def guards_leading_to(self, steps: Iterable[Step]) -> list[Guard]:
        plan, pending = self.layer.plan, list(steps)
        guards: list[Guard | None] = []
        seen: set[str] = set()
        while pending:
            step = pending.pop()
            guards += [step.gate, *(edge.when for edge in step.edges if self._may_be_done(edge.step))]
            awaited = [*plan.sources(step), *(name for guard in step.guards for name in guard.steps)]
            for source in self.may_finish.intersection(awaited) - seen:
                seen.add(source)
                guards.append(plan.steps[source].done)
                pending.append(plan.steps[source])
        return [guard for guard in guards if guard is not None]

    def _may_be_done(self, step: str) -> bool:
        return step in self.layer.marking.done or step in self.may_finish

    def _may_open(self, step: Step, source: str, guard: Guard | None) -> bool:
        return (
            guard is None
            or self.could_be(True, guard)
            or self.layer.is_open(step.id, source, guard, self.values)
        )

    def _may_be_eligible(self, step: Step) -> bool:
        met = [
            self._may_be_done(edge.step) and self._may_open(step, edge.step, edge.when) for edge in step.edges
        ]
        return (
            (any(met) if met and step.join == "any" else all(met))
            and all(map(self._may_be_done, self.layer.plan.before.get(step.id, ())))
            and self._may_open(step, GATE, step.gate)
        )


def frontier(position: Position) -> list[Step]:
    return [] if position.ended else _Outlook(position, position.layers[-1]).frontier()


def offered(position: Position, tools: Iterable[str]) -> list[str]:
    if position.ended:
        return []
    ahead = frontier(position)
    main = _Outlook(position, position.layers[0])
    for digression in _unopened(position):
        if digression.name not in position.disarmed and main.could_be(True, digression.trigger):
            plan = position.flow.plans[digression.name]
            ahead += (plan.steps[root] for root in plan.roots)
    soon = {tool for step in ahead for tool in step.allow}
    return [
        tool
        for tool in tools
        if tool in soon or judge(position, tool, position.values, guarded=False) is None
    ]


def decision_scope(position: Position) -> Scope:
    if position.ended:
        return Scope()
    plan = position.layers[-1].plan
    triggers = [digression.trigger for digression in _unopened(position)]
    never_until = (guards for layer in position.layers for guards in layer.plan.never_until.values())
    asking = _scope(position, [*triggers, *(guard for guards in never_until for guard in guards)])
    reading = [*triggers, *(guard for layer in position.layers for guard in layer.plan.constraint_guards)]
    for step in position.active():
        reading += [*step.guards, *plan.leaving_guards(step)]
    questions = asking.questions | plan.questions | _writers(position, plan.keys)
    return Scope(questions, _scope(position, reading).reads)


def gate_scope(position: Position, tools: Collection[str]) -> Scope:
    if position.ended:
        return Scope()
    wanted = set(tools)
    guards = [
        guard
        for layer in position.layers
        for tool in wanted
        for guard in layer.plan.never_until.get(tool, ())
    ]
    outlook = _Outlook(position, position.layers[-1])
    guards += outlook.guards_leading_to(
        step for step in outlook.frontier() if wanted.intersection(step.allow)
    )
    plans = position.flow.plans
    guards += (
        digression.trigger for digression in _unopened(position) if wanted & plans[digression.name].tools
    )
    return _scope(position, guards)


def _unopened(position: Position) -> list[Digression]:
    return [
        digression for digression in position.flow.digressions if position.open_layer(digression.name) is None
    ]


def _scope(position: Position, guards: Collection[Guard]) -> Scope:
    reads = frozenset(key for guard in guards for key in guard.keys)
    return Scope(_writers(position, reads).union(*(guard.questions for guard in guards)), reads)


def _writers(position: Position, keys: Collection[str]) -> frozenset[str]:
    """The questions whose answers land in one of these keys."""
    return frozenset(
        name for name, question in (position.flow.questions or {}).items() if question.writes in keys
    )

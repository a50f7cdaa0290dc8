"""Moves the stack on: settling the driving layer, entering and closing digressions, and the turn event."""

from onrecord.flow import repair
from onrecord.flow.confirmations import withdraw
from onrecord.flow.layer import Layer
from onrecord.flow.marking import Marking
from onrecord.flow.plan import Digression
from onrecord.flow.position import Position
from onrecord.flow.writes import review


def settle(position: Position) -> bool:
    """Latches the driving layer, and tells whether a step or a flag moved."""
    layer, values = position.layers[-1], position.values
    moved = False
    while True:
        review(position)
        moved |= layer.latch(values)
        if layer.plan.questions:
            layer.hold_answers(values)
        if not layer.marking.trouble:
            return moved
        left = layer.marking.trouble.keys() - {step.id for step in layer.active(values)}
        # A flag that falls may be what another step was waiting for.
        if not left or not repair.clear(layer, left, values):
            return moved
        moved = True


def turn(position: Position, *, counted: bool) -> None:
    for layer in position.layers:
        layer.marking.just_ended.clear()
    top = position.layers[-1]
    if top.plan.digression and top.complete:
        _close(position, top.plan.digression)
    if not position.ended and not enter_triggered(position):
        _settle_and_count(position, counted=counted)
    if flags := [key for key in position.values if key.startswith("correction:")]:
        for flag in flags:
            del position.values[flag]
        if not position.ended:
            review(position)


def _settle_and_count(position: Position, *, counted: bool) -> None:
    layer, values = position.layers[-1], position.values
    before = {step.id for step in layer.active(values)} if counted and layer.plan.has_repair else None
    moved = settle(position)
    if before:
        moved |= repair.count(
            layer, [step for step in layer.active(values) if step.id in before], "stalls", values
        )
    if moved:
        settle(position)


def enter_triggered(position: Position) -> bool:
    """Enters and settles the first triggered digression, if there is one."""
    top, main = position.layers[-1], position.layers[0].marking
    if top.plan.digression and top.complete:
        return False  # its last words have yet to be heard
    for digression in position.flow.by_priority:
        name = digression.name
        if name in position.disarmed or not digression.trigger.holds(position.values, main):
            continue
        if position.open_layer(name) is None:
            layer = Layer(position.flow.plans[name], Marking())
            layer.reopen(layer.plan.steps, position.values)  # drops the flags of an earlier visit
            position.layers.append(layer)
            position.disarmed.add(name)
            position.note("opened", name)
            settle(position)
            return True
    return False


def _close(position: Position, digression: Digression) -> None:
    _pop(position)
    if digression.resume == "restart":
        beneath = position.layers[-1]
        beneath.reopen(beneath.plan.steps, position.values)
        beneath.forget(beneath.marking.successes.keys() - beneath.plan.once)
        withdraw(position, beneath.plan, beneath.plan.confirm_tools)
    elif digression.resume == "terminate":
        while len(position.layers) > 1:
            _pop(position)
        position.ended = True
        return
    review(position)


def _pop(position: Position) -> None:
    layer = position.layers.pop()
    position.note("closed", layer.plan.name)
    repair.clear(layer, list(layer.marking.trouble), position.values)
    withdraw(position, layer.plan, layer.plan.confirm_tools)

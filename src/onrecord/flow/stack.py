"""`Stack`: one conversation's place in a flow, and the events that move it.

An event depends on nothing but the flow and the stack, so `dump` and `load` between any two change nothing.
After termination, events move nothing.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, Self

from onrecord.errors import InvalidInput
from onrecord.flow import confirmations, repair, turns, writes
from onrecord.flow.admission import Refusal
from onrecord.flow.declarations import Answer
from onrecord.flow.definition import Flow
from onrecord.flow.guards import NONE_OF_THESE
from onrecord.flow.keys import Values, as_json, decision_key, is_engine_key, verbatim_key
from onrecord.flow.layer import Layer
from onrecord.flow.marking import Marking
from onrecord.flow.position import Deviation, Mode, Moves, Position
from onrecord.flow.steps import Enter
from onrecord.flow.verbatim import was_said
from onrecord.flow.view import StackView

_NO_MOVES = Moves()


class Stack(StackView):
    """A new, settled stack. `values` and `main` start it from an existing state and marking."""

    __slots__ = ()

    def __init__(
        self, flow: Flow, mode: Mode = "enforce", *, values: Values | None = None, main: Marking | None = None
    ) -> None:
        if mode not in ("enforce", "observe"):
            raise InvalidInput(f"The mode is 'enforce' or 'observe', not {mode!r}.")
        marking = Marking.load(main.dump(), flow.main.steps) if main else Marking()
        start = {key: entry.default for key, entry in flow.state.items()} | dict(values or {})
        present = {key: as_json(value, key) for key, value in start.items() if value is not None}
        self._position = Position(flow, mode, [Layer(flow.main, marking)], present)
        self.settle()

    @classmethod
    def load(cls, flow: Flow, saved: Mapping[str, Any]) -> Self:
        """Restores a `dump`. If the flow was edited since, unknown ids are dropped and successes stay."""
        try:
            position = Position.load(flow, saved)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise InvalidInput(
                f"This is not a saved stack ({error!r}). Pass what `Stack.dump` gave."
            ) from error
        return cls._at(position)

    @classmethod
    def _at(cls, position: Position) -> Self:
        stack = cls.__new__(cls)
        stack._position = position
        return stack

    def copy(self) -> Self:
        return self._at(self._position.copy())

    def write(self, values: Values, *, lapsing: bool = False, engine_keys: bool = False) -> Moves:
        """Sets keys, or removes those given None, and applies corrections. Latches nothing.

        `lapsing` keys last until the next message. Only tests should need `engine_keys`.
        """
        if not engine_keys and (reserved := next(filter(is_engine_key, values), None)):
            raise InvalidInput(f"Only the engine writes {reserved!r}. Choose a key without that prefix.")
        batch = {key: as_json(value, key) for key, value in values.items()}
        if not self._position.ended:
            writes.write(self._position, batch, lapsing=lapsing)
        return self._moves()

    def settle(self) -> Moves:
        """Latches every step of the driving layer that can finish."""
        if not self._position.ended:
            turns.settle(self._position)
        return self._moves()

    def message(self) -> Moves:
        """The user spoke: the last message's answers and lapsing keys are gone."""
        position = self._position
        stale = [key for key in position.values if key in position.lapsing or key.startswith("decision:")]
        return self.write(dict.fromkeys(stale), engine_keys=True) if stale else _NO_MOVES

    def turn(self, *, counted: bool = True) -> Moves:
        """Comes after a message's writes and before its acts. A turn without the user is not `counted`."""
        if not self._position.ended:
            turns.turn(self._position, counted=counted)
        return self._moves()

    def decide(self, answers: Mapping[str, Answer], *, certainty: Mapping[str, float] | None = None) -> Moves:
        """Records answers about the latest message, then enters a digression or settles.

        None is unsure, and so is an unknown option or an answer whose `certainty` is too low.
        """
        position = self._position
        if position.ended:
            return _NO_MOVES
        batch: dict[str, Any] = {}
        for name, answer in answers.items():
            if question := (position.flow.questions or {}).get(name):
                sure = (certainty or {}).get(name, 1.0) >= question.certainty_needed
                if not sure or not question.accepts(answer, position.values):
                    answer = None
                if question.writes and answer not in (None, NONE_OF_THESE):
                    options = question.options(position.values)
                    batch[question.writes] = (
                        options.get(answer, answer) if isinstance(answer, str) else answer
                    )
            batch[decision_key(name)] = as_json(answer, name)
        writes.write(position, batch)
        if not turns.enter_triggered(position):
            turns.settle(position)
        return self._moves()

    def attempt(self, tool: str, *, assume: Collection[str] = ()) -> Refusal | None:
        """What stops this call, if anything. In observe mode nothing does, and a refusal is a deviation."""
        refusal = self.refusal(tool, assume=assume)
        if refusal is None or self.mode == "enforce":
            return refusal
        self._deviate(refusal)
        return None

    def started(self, tool: str) -> Moves:
        """A call is in flight, until it has `succeeded` or `failed`."""
        position = self._position
        if not position.ended:
            position.in_flight[tool] = position.in_flight.get(tool, 0) + 1
        return _NO_MOVES

    def succeeded(self, tool: str) -> Moves:
        position = self._position
        if position.ended:
            return _NO_MOVES
        self._land(tool)
        for layer in position.layers:
            layer.marking.successes[tool] = layer.marking.successes.get(tool, 0) + 1
        confirmations.use_up(position, tool)
        return self.settle()

    def failed(self, tool: str) -> Moves:
        """The call is known to have changed nothing. One whose outcome is unknown stays in flight."""
        if not self._position.ended:
            self._land(tool)
        return self._setback("failures")

    def interrupted(self) -> Moves:
        return self._setback("interruptions")

    def observed(self, tool: str, *, ok: bool = True) -> Moves:
        """A call that ran without asking: records its deviation, if any, and then its outcome."""
        if refusal := self.refusal(tool):
            self._deviate(refusal)
        self.started(tool)
        return self.succeeded(tool) if ok else self.failed(tool)

    def start_over(self) -> Moves:
        """Closes every digression, forgets the collected slots and restarts the main flow. `Once` stays spent."""
        if not self._position.ended:
            turns.start_over(self._position)
        return self.settle()

    def said(self, words: str) -> Moves:
        """The assistant's words reached the user. Sets the flag of each verbatim text among them."""
        passed = [step for step, text in self.pending_verbatim.items() if was_said(text, words)]
        return (
            self.write({verbatim_key(step): True for step in passed}, engine_keys=True)
            if passed
            else _NO_MOVES
        )

    def take_newly_active(self) -> tuple[str, ...]:
        """The active steps not reported before. A step is reported again only after re-opening."""
        entered = self._position.layers[-1].marking.entered
        fresh = tuple(step for step in self.active if step not in entered)
        entered.update(fresh)
        return fresh

    def enter_action(self, step: str) -> Enter | None:
        """The step's enter action, with its name filled in."""
        enter = self.flow.all_steps[step].enter
        return replace(enter, name=enter.name or step) if enter else None

    def set_posture(self, step: str, posture: str) -> bool:
        """Replaces a main step's posture in this conversation. False if there is no such step."""
        if known := step in self.flow.main.steps:
            self._position.postures = {**self._position.postures, step: posture}
        return known

    def set_ground(self, step: str, ground: str) -> bool:
        """Replaces a main step's ground in this conversation. False if there is no such step."""
        if known := step in self.flow.main.steps:
            self._position.grounds = {**self._position.grounds, step: ground}
        return known

    def _deviate(self, refusal: Refusal) -> None:
        self._position.deviations += (Deviation(refusal.tool, refusal.code, refusal.reason),)

    def _land(self, tool: str) -> None:
        in_flight = self._position.in_flight
        if (calls := in_flight.pop(tool, 0)) > 1:
            in_flight[tool] = calls - 1

    def _setback(self, setback: repair.Setback) -> Moves:
        position = self._position
        repair.count(position.layers[-1], position.active(), setback, position.values)
        return self.settle()

    def _moves(self) -> Moves:
        noted = self._position.moves
        if not noted:
            return _NO_MOVES
        self._position.moves = {}
        return Moves(**{move: tuple(dict.fromkeys(names)) for move, names in noted.items()})

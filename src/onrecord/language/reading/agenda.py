"""One message while it is being read: the clauses still to come, and what the earlier ones have yielded."""

from collections.abc import Iterator
from dataclasses import replace

from onrecord.language.answers import Thread, acts_waiting, open_thread, read_message, thread_of
from onrecord.language.filling import Attempt
from onrecord.language.mentions import named_cases
from onrecord.language.reading.chooser import Chooser
from onrecord.language.reading.clauses import Clause, split_clauses
from onrecord.language.reading.limits import condition_in
from onrecord.language.reading.request import Request
from onrecord.language.reading.steering import is_social
from onrecord.language.router import Router
from onrecord.language.scene import Scene
from onrecord.language.stance import stance_of
from onrecord.turn.moves import Condition, Move, Remark, Unclear, Withdrawal

MOST_THREADS = 3


class Agenda:
    """`named` maps the cases that finished clauses have named to their workflows, where those are known."""

    def __init__(self, text: str, scene: Scene, router: Router) -> None:
        self.chooser = Chooser(router, scene)
        self.message = read_message(text, scene)
        self.clauses = split_clauses(self.message, self.chooser.vocabulary, scene.setting.locale)
        self.stance = stance_of(text, scene)
        self.items: list[Request | Move] = []
        self.background: list[Clause] = []
        self.conditions: list[Clause] = []
        self.named: dict[str, str | None] = {}
        self.previous: Clause | None = None
        self.ruled_out: Withdrawal | None = None

    @property
    def scene(self) -> Scene:
        return self.chooser.scene

    @property
    def requests(self) -> list[Request]:
        return [item for item in self.items if isinstance(item, Request)]

    @property
    def is_pending(self) -> bool:
        """Whether an act of this message, or of an earlier one, has not run."""
        return bool(self.requests or acts_waiting(self.scene))

    def ask_first(self) -> None:
        """The user is having second thoughts, so nothing asked for so far runs without a card."""
        for request in self.requests:
            request.wants_card |= not request.attempt.lexicon.reads_only

    def start_over(self) -> None:
        self.items, self.background, self.conditions = [], [], []
        self.chooser.scene = replace(self.scene, waiting=(), asked=(), open=None, just_done=None)

    def threads(self) -> list[Thread]:
        """The acts of earlier turns that a clause may continue, the likeliest first."""
        scene = self.scene
        waiting = [each for each in reversed(scene.waiting) if "operation" not in each.needs]
        waiting.sort(key=lambda each: each not in scene.asked)
        others = [thread_of(each, scene) for each in waiting[:MOST_THREADS]]
        return [thread, *others] if (thread := open_thread(scene)) else others

    def add(self, request: Request, found: Attempt) -> None:
        self.items.append(request)
        self.note_condition(request, found, request.clause)

    def note_condition(self, request: Request, found: Attempt, clause: Clause) -> None:
        """It holds its own request, and those of its sentence that it might cover with nobody looking."""
        if condition := condition_in(found, clause):
            for other in self.requests:
                lexicon = other.attempt.lexicon
                is_in_reach = lexicon.runs_unseen or lexicon is found.lexicon
                if other is request or (other.clause.sentence == clause.sentence and is_in_reach):
                    other.conditions.append(condition.text)

    def finish(self, clause: Clause) -> None:
        """From here on, "it" and "the other one" are relative to the case that this clause names."""
        self.previous = clause
        mentions = named_cases(clause.passage, self.scene, codes_are_values=True)
        self.named |= {each.target: each.workflow for each in mentions if isinstance(each.target, str)}
        if cases := [case for token in clause.passage.tokens for case in token.cases]:
            self.chooser.scene = replace(self.scene, focus=cases)

    def moves(self) -> list[Move]:
        """A remark counts only when there is nothing else, and then the last that steers."""
        moves = list(self._every_move())
        asked = [move for move in moves if not isinstance(move, Remark) or move.kind == "start_over"]
        return asked or [self.ruled_out or min(reversed(moves), key=is_social, default=Remark("go_on"))]

    def _every_move(self) -> Iterator[Move]:
        changing = [each for each in self.requests if not (each.attempt.lexicon.reads_only or each.supposed)]
        for clause in self.conditions:
            for request in [each for each in changing if each.clause.sentence == clause.sentence] or changing:
                request.conditions.append(clause.text)
        for before, item in zip([None, *self.items], self.items, strict=False):
            # "No thanks, forget it" takes back one act, however often it is said.
            if isinstance(before, Withdrawal) and item == Withdrawal():
                continue
            yield from item.moves() if isinstance(item, Request) else [item]
        for clause in () if self.requests else self.conditions:
            yield Condition(clause.text) if self.scene.waiting else Unclear(clause.text)

"""Reads one message, clause by clause, into moves. Every clause ends in a move or is background to one."""

from dataclasses import replace

from onrecord.language import english
from onrecord.language.agenda import Request
from onrecord.language.answers import Thread, as_answer, open_thread, read_message, thread_of, whole_text
from onrecord.language.background import settle_background
from onrecord.language.chooser import Chooser
from onrecord.language.clauses import Clause, split_clauses
from onrecord.language.continuing import across_turns, is_a_continuation, within_message
from onrecord.language.filling import Attempt, attempt
from onrecord.language.limits import condition_in, read_prohibition
from onrecord.language.plurals import one_for_each_case
from onrecord.language.questions import about_records, about_what_is_possible
from onrecord.language.router import Router
from onrecord.language.scene import OpenObligation, Scene
from onrecord.language.steering import steering_move
from onrecord.language.wholes import as_one_request, choice_by_meaning, is_a_complaint
from onrecord.turn.moves import Click, Condition, Move, Question, Remark, Unclear, Withdrawal

# Each clause costs a pass of the encoder, and no real message has this many.
MOST_CLAUSES = 40


class Reader:
    def __init__(self, text: str, scene: Scene, router: Router) -> None:
        self.scene, self.chooser = scene, Chooser(router, scene)
        self.message = read_message(text, scene)
        self.clauses = split_clauses(self.message, self.chooser.vocabulary, scene.setting.locale)
        self.items: list[Request | Move] = []
        self.background: list[Clause] = []
        self.conditions: list[Clause] = []
        self.previous: Clause | None = None
        self.ruled_out: Withdrawal | None = None

    @property
    def requests(self) -> list[Request]:
        return [item for item in self.items if isinstance(item, Request)]

    def read(self) -> list[Move]:
        if not self.clauses:
            return [Remark("repeat")]
        if len(self.clauses) > MOST_CLAUSES:
            return [Unclear(self.message.text)]
        if (answer := whole_text(self.message, self.scene)) and self._is_only_an_answer(answer):
            return [as_answer(answer, self.scene)]
        if whole := as_one_request(self.message, self.clauses, self.chooser):
            self.clauses = [whole]
        while self.clauses:
            clause = self.clauses.pop(0)
            self._read_clause(clause)
            self.previous = clause
        if not self.requests and self.background and (click := choice_by_meaning(self.message, self.chooser)):
            return [click]
        self.items += settle_background(self.background, self.items, self.message, self.chooser)
        return self._moves()

    def _moves(self) -> list[Move]:
        changing = [
            each for each in self.requests if not each.attempt.lexicon.reads_only and not each.supposed
        ]
        for clause in self.conditions:
            for request in [each for each in changing if each.clause.sentence == clause.sentence] or changing:
                request.conditions.append(clause.text)
            if not self.requests:
                self.items.append(Condition(clause.text) if self.scene.waiting else Unclear(clause.text))
        moves = [
            move for item in self.items for move in (item.moves() if isinstance(item, Request) else [item])
        ]
        asked = [move for move in moves if not isinstance(move, Remark)]
        last_resort: Move = self.ruled_out or next(reversed(moves), Remark("repeat"))
        return [*asked] or [last_resort]

    def _is_only_an_answer(self, answer: Attempt) -> bool:
        """Asked for a text, the user may still turn to another request, or lose patience."""
        for clause in self.clauses:
            if clause.mood in ("question", "supposition") and clause is not self.clauses[0]:
                return False
            if isinstance(steering_move(clause, self.scene, is_pending=True), Withdrawal):
                return False
            fresh = (
                self.chooser.choose(clause.passage)
                if clause.mood in ("request", "enquiry", "prohibition", "fragment")
                else []
            )
            if (
                fresh
                and fresh[0].is_hinted
                and (not fresh[0].left_over or (fresh[0].is_named and fresh[0].targets))
            ):
                return fresh[0].lexicon is answer.lexicon and fresh[0].filled == answer.filled
        return not is_a_complaint(self.message, self.chooser.router)

    def _read_clause(self, clause: Clause) -> None:
        if clause.mood == "story":
            self._start(self.chooser.choose(clause.passage), clause)
            return
        is_pending = bool(self.requests or self.scene.waiting)
        follows = self.previous.mood if self.previous and self.previous.sentence == clause.sentence else None
        if clause.mood in ("fragment", "request") and follows == "supposition":
            clause = replace(clause, mood="supposition")
        if (move := steering_move(clause, self.scene, is_pending=is_pending)) and not self._is_an_example(
            clause
        ):
            self.items.append(move)
        elif possible := (
            not self._is_an_example(clause)
            and not (self.previous and english.APPEALS.covers(clause.words))
            and about_what_is_possible(clause.passage, self.scene)
        ):
            self.items.append(possible)
        elif english.COURTESY.covers(clause.words) or (
            english.APPEALS.covers(clause.words) and (self.previous or self.clauses)
        ):
            return
        elif clause.mood == "supposition":
            self._read_supposition(clause)
        elif clause.mood == "question":
            self._read_question(clause)
        elif clause.mood == "prohibition" or (
            follows == "prohibition" and clause.mood == "fragment" and clause.adds
        ):
            self._read_prohibition(clause)
        elif (
            english.CONDITIONS.at(clause.words)
            or (english.DELAYS.at(clause.words) and is_pending)
            or english.PAUSES.at(clause.words)
        ):
            self.conditions.append(clause)
        else:
            self._read_request(clause)

    def _is_an_example(self, clause: Clause) -> bool:
        """An app that teaches "stop" or "hello" as a request of its own means it, when nothing is waiting."""
        return (
            not (self.requests or self.scene.waiting)
            and tuple(clause.words) in self.chooser.vocabulary.examples
        )

    def _read_question(self, clause: Clause) -> None:
        while (
            self.clauses
            and self.clauses[0].mood == "fragment"
            and self.clauses[0].adds
            and self.clauses[0].sentence == clause.sentence
        ):
            clause = clause.through(self.clauses.pop(0), self.message)
        passage = clause.passage
        if (self.scene.waiting or self.requests) and english.ASKS_ABOUT_THE_PROPOSAL.find(clause.words):
            self.items.append(Question("proposal", words=clause.text))
            return
        inquiry = about_records(passage, self.scene)
        tools = self.chooser.choose(passage)

        if not any(
            each.lexicon.takes_questions
            for each in tools[: 3 if tools and tools[0].lexicon.is_well_taught else 1]
        ):
            tools = self.chooser.choose(passage, lambda each: each.reads_only)
        is_for_a_tool = tools and (
            not inquiry
            or (tools[0].is_named and not tools[0].left_over)
            or (not inquiry.is_exact and tools[0].is_hinted)
        )
        if is_for_a_tool and not (
            inquiry and inquiry.questions[0].about == "records" and not tools[0].is_named
        ):
            self._start(tools, clause)
        else:
            self.items += inquiry.questions if inquiry else [Question("knowledge", words=clause.text)]

    def _read_supposition(self, clause: Clause) -> None:
        passage = clause.passage.copy()
        passage.place(english.SUPPOSES.find(passage.words) or ())
        fresh = self.chooser.choose(passage)
        for lexicon, earlier in self._threads():
            onward = attempt(passage, lexicon, self.scene, earlier)
            if is_a_continuation(onward, fresh, clause):
                act = replace(onward.act, arguments={**earlier.values, **onward.arguments})
                self.items.append(
                    Question(
                        "proposal",
                        act=replace(act, target=act.target or (earlier.case.id if earlier.case else None)),
                    )
                )
                return
        if fresh and (fresh[0].lexicon.reads_only or _is_a_taught_question(fresh[0], clause)):
            self._start(fresh, clause)
        elif fresh and (fresh[0].is_hinted or fresh[0].filled):
            self.items.append(Request(fresh[0], clause, supposed=True))
        elif not (self.previous and self.previous.mood == "supposition"):
            self.items.append(Question("proposal" if self.scene.asked else "knowledge", words=clause.text))

    def _read_prohibition(self, clause: Clause) -> None:
        for lexicon, earlier in self._threads():
            onward = attempt(clause.passage, lexicon, self.scene, earlier)
            if (
                any(value is False or value is None for value in onward.filled.values())
                and onward.labelled
                and not onward.left_over
            ):
                self._read_request(clause)
                return
        match read_prohibition(clause, self.requests, self.chooser, is_last=not self.clauses):
            case "request":
                self._read_request(clause)
            case "superseded":
                self.clauses[:1] = [replace(each, corrects=True) for each in self.clauses[:1]]
            case "background":
                self.background.append(clause)
            case Withdrawal() as move if self.clauses and not (self.requests or self.scene.waiting):
                # "I don't want to cancel, just pause it": there is nothing to take back.
                self.ruled_out = move
            case move:
                self.items.append(move)

    def _read_request(self, clause: Clause) -> None:
        fresh = self.chooser.choose(clause.passage)
        last = self.items[-1] if self.items and isinstance(self.items[-1], Request) else None
        if last and self._continue_request(last, clause, fresh):
            return
        for lexicon, earlier in self._threads() if not last else ():
            onward = attempt(clause.passage, lexicon, self.scene, earlier)
            if is_a_continuation(onward, fresh, clause):
                onward, clause = self._run_on(onward, clause, (lexicon, earlier))
                if earlier.asked and isinstance(self.scene.open, OpenObligation):
                    self._start(
                        [
                            replace(
                                onward,
                                targets={lexicon.signature.targets[0].name: self.scene.open.case.id}
                                | onward.targets,
                            )
                        ],
                        clause,
                        is_answer=True,
                    )
                else:
                    self._add(across_turns(earlier, onward, clause), onward)
                return
        stands_alone = fresh and (
            clause.mood not in ("statement", "fragment")
            or (fresh[0].is_hinted and not fresh[0].left_over)
            or (clause.mood == "fragment" and fresh[0].is_named)
        )
        if stands_alone and not english.EXPLAINS.at(clause.words):
            self._start(fresh, clause)
        else:
            self.background.append(clause)

    def _continue_request(self, last: Request, clause: Clause, fresh: list[Attempt]) -> bool:
        onward = attempt(clause.passage, last.attempt.lexicon, self.scene, last.earlier)
        if clause.adds and clause.mood == "fragment" and not onward.gives_something and not fresh:
            # "Add milk and eggs": the next item has no cue of its own.
            joined = attempt(
                last.clause.through(clause, self.message).passage, last.attempt.lexicon, self.scene
            )
            if not joined.left_over and joined.filled:
                last.attempt = last.attempt.merged(joined)
                return True
        if not is_a_continuation(onward, fresh, clause):
            return (
                bool(fresh)
                and fresh[0].lexicon is onward.lexicon
                and not (onward.gives_something or onward.left_over)
            )
        if last.rivals and len(fresh) == 1 and fresh[0].lexicon is onward.lexicon:
            last.rivals = []
        onward, clause = self._run_on(onward, clause, (onward.lexicon, last.earlier))
        if further := within_message(last, onward, clause):
            self._add(further, onward)
        elif words := condition_in(onward, clause):
            self.conditions.append(replace(clause, passage=words))
        return True

    def _threads(self) -> list[Thread]:
        """The acts of earlier turns that a clause may continue, the likeliest first."""
        scene = self.scene
        waiting = [each for each in reversed(scene.waiting) if "operation" not in each.needs]
        waiting.sort(key=lambda each: each not in scene.asked)
        return [*filter(None, [open_thread(scene)]), *(thread_of(each, scene) for each in waiting[:3])]

    def _run_on(self, found: Attempt, clause: Clause, thread: Thread | None = None) -> tuple[Attempt, Clause]:
        """A text or an address goes on past its commas and its "and", up to the next thing that is asked."""
        longer = clause
        while found.runs_on and self.clauses and self._is_more_text(self.clauses[0], clause):
            longer = longer.through(self.clauses.pop(0), self.message)
        if longer is clause:
            return found, clause
        return attempt(longer.passage, found.lexicon, self.scene, thread and thread[1]), longer

    def _is_more_text(self, following: Clause, clause: Clause) -> bool:
        if (
            following.sentence != clause.sentence
            or following.corrects
            or following.mood in ("question", "enquiry", "hesitation")
        ):
            return False
        if steering_move(following, self.scene, is_pending=True) or any(
            token.cases for token in following.passage.tokens
        ):
            return False
        fresh = self.chooser.choose(following.passage) if following.mood != "statement" else []
        return not (fresh and fresh[0].is_named and (following.mood == "request" or not fresh[0].left_over))

    def _start(self, fresh: list[Attempt], clause: Clause, *, is_answer: bool = False) -> None:
        found, clause = self._run_on(fresh[0], clause)
        if len(fresh) == 1 and not found.gives_something and (click := self._picked_from_the_choice(found)):
            self.items.append(click)
            return
        if (
            english.INSTEAD.find(clause.words)
            and not found.lexicon.reads_only
            and (self.requests or self.scene.asked)
        ):
            self.items.append(Withdrawal())
        for each in one_for_each_case(found, self.scene) if len(fresh) == 1 else [found]:
            request = Request(
                each, clause, fresh[1:], supposed=each.lexicon.runs_unseen and _only_wonders(clause)
            )
            request.check_words(each)
            if each.lexicon.runs_unseen and not (is_answer or _is_plainly_asked(each, clause)):
                request.strange = request.strange or [clause.text]
            self._add(request, each)

    def _add(self, request: Request, found: Attempt) -> None:
        self.items.append(request)
        if words := condition_in(found, request.clause):
            self.conditions.append(replace(request.clause, passage=words))

    def _picked_from_the_choice(self, found: Attempt) -> Click | None:
        cards = (each.card for each in self.scene.asked if each.card and "operation" in each.needs)
        return next(
            (
                Click(card.id, found.lexicon.name)
                for card in cards
                if any(option.id == found.lexicon.name for option in card.options)
            ),
            None,
        )


def _only_wonders(clause: Clause) -> bool:
    return clause.mood == "enquiry" or (clause.mood == "fragment" and "?" in clause.passage.words)


def _is_a_taught_question(found: Attempt, clause: Clause) -> bool:
    """A tool has no record on which to show what would change, so "do I have to …?" is one of its questions."""
    is_a_tool = found.lexicon.is_well_taught and not found.lexicon.signature.targets
    return is_a_tool and found.lexicon.takes_questions and clause.words[0] != "what"


def _is_plainly_asked(found: Attempt, clause: Clause) -> bool:
    """ "My phone is …" gives a value. "I have 3 seats" may only say how things stand."""
    if clause.mood == "statement" and "statement" not in found.lexicon.moods:
        return (
            bool(found.filled)
            and clause.words[0] in english.OWNED
            and "is" in clause.words
            and not found.targets
        )
    return found.is_hinted or bool(found.targets and found.filled)

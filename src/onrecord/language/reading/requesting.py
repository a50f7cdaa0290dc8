"""Clauses that may ask for something: more of the request before, more of a waiting act, or a new one."""

from dataclasses import replace

from onrecord.language import english
from onrecord.language.answers import is_a_doubtful_answer, with_bare_text
from onrecord.language.filling import Attempt, Earlier, attempt
from onrecord.language.reading.afterthoughts import after_a_change
from onrecord.language.reading.agenda import Agenda
from onrecord.language.reading.chooser import only_shares_a_word
from onrecord.language.reading.clauses import Clause
from onrecord.language.reading.continuing import across_turns, is_a_continuation, within_message
from onrecord.language.reading.plurals import one_for_each_case, two_in_one
from onrecord.language.reading.request import Request
from onrecord.language.reading.steering import steering_move
from onrecord.language.scene import OpenObligation, Scene
from onrecord.turn.moves import Click, Question, Withdrawal


def read_request(agenda: Agenda, clause: Clause) -> None:
    # An order to "use" or "pay with" something asks for no look-up.
    is_an_order = agenda.is_pending and clause.words[:1] and clause.words[0] in english.CHOOSES
    fresh = agenda.chooser.choose(clause.passage, lambda each: not (is_an_order and each.reads_only))
    last = agenda.items[-1] if agenda.items else None
    if isinstance(last, Request):
        if _continue_request(agenda, last, clause, fresh):
            return
    elif _continue_waiting_act(agenda, clause, fresh):
        return
    if act := after_a_change(agenda, clause):
        agenda.items.append(act)
    elif _asks_what_is_allowed(clause, fresh, agenda.scene):
        agenda.items.append(Question("knowledge", words=clause.text))
    elif fresh and fresh[0].left_over and (halves := two_in_one(clause, agenda.chooser)):
        for half in halves:
            start(agenda, agenda.chooser.choose(half.passage), half)
    elif fresh and _stands_alone(fresh[0], clause):
        start(agenda, fresh, clause)
    else:
        agenda.background.append(clause)


def start(agenda: Agenda, fresh: list[Attempt], clause: Clause, *, is_answer: bool = False) -> None:
    """Add a new request, or one for each case that it names. `fresh` has rivals on a near tie."""
    found, clause = _run_on(agenda, fresh[0], clause)
    rivals = fresh[1:]
    if not rivals and (click := _picked_from_the_choice(found, agenda.scene)):
        agenda.items.append(click)
        return
    if english.INSTEAD.find(clause.words) and not found.lexicon.reads_only:
        agenda.items += [Withdrawal()] * bool(agenda.requests or agenda.scene.asked)
    for each in [found] if rivals else one_for_each_case(found, agenda.scene):
        unseen = each.lexicon.runs_unseen
        request = Request(_with_the_case_named_before(each, agenda), clause, rivals)
        request.wants_card = unseen and _only_wonders(clause)
        request.wants_card |= is_answer and is_a_doubtful_answer(each, agenda.scene)
        request.check_words(each)
        if unseen and not is_answer and not _is_plainly_asked(each, clause):
            request.strange = request.strange or [clause.text]
        agenda.add(request, each)


def _continue_request(agenda: Agenda, last: Request, clause: Clause, fresh: list[Attempt]) -> bool:
    lexicon = last.attempt.lexicon
    onward = attempt(clause.passage, lexicon, agenda.scene, last.earlier)
    is_the_same = bool(fresh) and fresh[0].lexicon is lexicon
    if not is_a_continuation(onward, fresh, clause):
        # "I want a refund. Please refund me."
        return is_the_same and not (onward.gives_something or onward.left_over)
    if is_the_same and len(fresh) == 1:
        last.rivals = []
    onward, clause = _run_on(agenda, onward, clause, last.earlier)
    if further := within_message(last, onward, clause):
        agenda.add(further, onward)
    else:
        agenda.note_condition(last, onward, clause)
    return True


def _continue_waiting_act(agenda: Agenda, clause: Clause, fresh: list[Attempt]) -> bool:
    asked = agenda.scene.open
    for lexicon, earlier in agenda.threads():
        onward = attempt(clause.passage, lexicon, agenda.scene, earlier)
        if clause.mood == "fragment" and (onward.filled or _a_value_follows(agenda)):
            onward = with_bare_text(onward, earlier)
        if not is_a_continuation(onward, fresh, clause):
            continue
        onward, clause = _run_on(agenda, onward, clause, earlier)
        if earlier.asked and isinstance(asked, OpenObligation):
            targets = {lexicon.signature.targets[0].name: asked.case.id, **onward.targets}
            start(agenda, [replace(onward, targets=targets)], clause, is_answer=True)
        else:
            request = across_turns(earlier, onward, clause)
            request.wants_card |= is_a_doubtful_answer(onward, agenda.scene)
            agenda.add(request, onward)
        return True
    return False


def _asks_what_is_allowed(clause: Clause, fresh: list[Attempt], scene: Scene) -> bool:
    asks_leave = scene.has_knowledge and english.ASKS_LEAVE.at(clause.bare_words)
    return bool(asks_leave and fresh) and all(map(only_shares_a_word, fresh))


def _a_value_follows(agenda: Agenda) -> bool:
    return any(token.found for clause in agenda.clauses[:1] for token in clause.passage.tokens)


def _stands_alone(found: Attempt, clause: Clause) -> bool:
    """A statement or a fragment is a request only if the operation accounts for it."""
    is_a_guess = clause.mood == "enquiry" and found.lexicon.runs_unseen and not found.is_hinted
    only_names_a_case = clause.mood == "fragment" and found.targets and not (found.is_hinted or found.filled)
    if is_a_guess or only_names_a_case or english.EXPLAINS.at(clause.words):
        return False
    if clause.mood not in ("statement", "fragment") or (found.is_hinted and not found.left_over):
        return True
    if found.lexicon.identifies and found.filled:
        return True
    return clause.mood == "fragment" and found.is_named


def _run_on(
    agenda: Agenda, found: Attempt, clause: Clause, earlier: Earlier | None = None
) -> tuple[Attempt, Clause]:
    """A text or an address goes on past its commas and its "and", up to the next thing that is asked."""
    longer = clause
    while found.runs_on and agenda.clauses and _is_more_text(agenda, agenda.clauses[0], clause):
        longer = longer.through(agenda.clauses.pop(0), agenda.message)
    if longer is clause:
        return found, clause
    return attempt(longer.passage, found.lexicon, agenda.scene, earlier), longer


def _is_more_text(agenda: Agenda, following: Clause, clause: Clause) -> bool:
    if following.sentence != clause.sentence or following.mood in ("question", "enquiry", "hesitation"):
        return False
    if following.corrects and not english.INSTEAD.find(following.words):
        return False
    names_a_case = any(token.cases for token in following.passage.tokens)
    if names_a_case or steering_move(following, agenda.chooser, is_pending=True):
        return False
    fresh = agenda.chooser.choose(following.passage) if following.mood != "statement" else []
    return not (fresh and fresh[0].is_named and (following.mood == "request" or not fresh[0].left_over))


def _with_the_case_named_before(found: Attempt, agenda: Agenda) -> Attempt:
    """In "what's left on R-52? make it 5 days", "it" is R-52, whatever the last reply was about."""
    signature = found.lexicon.signature
    if len(signature.targets) != 1 or found.targets or signature.operation.creates:
        return found
    [first] = signature.targets
    cases = [name for name, workflow in agenda.named.items() if workflow in (None, first.workflow.name)]
    if len(cases) == 1:
        return replace(found, targets={first.name: cases[0]})
    return found


def _picked_from_the_choice(found: Attempt, scene: Scene) -> Click | None:
    """Naming an operation that was just offered keeps the values that were said with the first request."""
    for waiting in () if found.gives_something else scene.asked:
        card = waiting.card if "operation" in waiting.needs else None
        if card and any(option.id == found.lexicon.name for option in card.options):
            return None if found.left_over else Click(card.id, found.lexicon.name)
    return None


def _only_wonders(clause: Clause) -> bool:
    return clause.mood == "enquiry" or (clause.mood == "fragment" and "?" in clause.passage.words)


def _is_plainly_asked(found: Attempt, clause: Clause) -> bool:
    """ "My phone is …" gives a value. "I have 3 seats" may only say how things stand."""
    if clause.mood == "statement" and "statement" not in found.lexicon.moods:
        gives_a_value = clause.words[0] in english.OWNED and "is" in clause.words
        return gives_a_value and bool(found.filled) and not found.targets
    return found.is_hinted or bool(found.targets and found.filled)

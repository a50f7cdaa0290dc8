"""A search and the act that it leads to share most of their words, so the verb says which of them is meant."""

from onrecord.language import english
from onrecord.language.filling import attempt
from onrecord.language.gleaning.draft import Draft, Gleaned, overlap, verbs_of
from onrecord.language.phrases import stems
from onrecord.turn.moves import Question, Remark


def as_taking_it_up(draft: Draft) -> Gleaned | None:
    """After a look-up, "I'll book it" asks for the operation that needs most of what was asked and found."""
    scene, message, operations = draft.scene, draft.message, draft.vocabulary.operations
    if not (scene.looked_up and scene.found) or draft.is_confirming:
        return None
    search = draft.vocabulary.lexicon_of(scene.looked_up.signature)
    verbs = draft.places_of(english.TAKES_UP - search.naming) or {
        *(english.WANTS_IT.find(message.free_words()) or ())
    }
    if not verbs or english.ASKS_FOR_A_FACT.find(message.words[: min(verbs)]):
        return None
    if any(not each.reads_only or not overlap(each, search.signature.arguments) for each in draft.lexicons):
        return None
    known = {*search.signature.arguments, *scene.found[0]}
    changing = [each for each in operations.values() if not (each.reads_only or each.runs_unseen)]
    taker = max(changing, key=lambda each: overlap(each, known), default=None)
    if taker is None or not overlap(taker, known):
        return None
    found = attempt(message, taker, scene)
    return Gleaned(found.act, found.passage.placed | verbs)


def as_a_search(draft: Draft) -> Gleaned | None:
    """ "Find me a doctor" books nothing, in an app that has a search for what it books."""
    message = draft.message
    verbs = draft.places_of(english.FINDS) or {*(english.LOOKS_FOR.find(message.free_words()) or ())}
    if not verbs or not draft.lexicons or draft.is_confirming:
        return None
    for lexicon in draft.lexicons:
        signature = lexicon.signature
        is_a_booking = not (lexicon.reads_only or signature.targets or signature.operation.role)
        if not is_a_booking or lexicon.is_well_taught or draft.calls(lexicon):
            return None
    searches = [each for each in draft.vocabulary.operations.values() if verbs_of(each) & english.FINDS]
    if len(searches) != 1 or not searches[0].reads_only:
        return None
    found = attempt(message, searches[0], draft.scene)
    return Gleaned(found.act, found.passage.placed | verbs)


def as_talk_of_a_result(draft: Draft) -> Gleaned | None:
    """ "When does it start?" and "that flight sounds good" have the words of an operation, and ask for none."""
    scene, message = draft.scene, draft.message
    in_hand = [each for each in (scene.looked_up, scene.just_done, *scene.waiting) if each]
    names = {name for each in in_hand for name in each.signature.arguments}
    # An operation with examples was chosen on better evidence than this.
    is_bare = all(overlap(each, names) and not each.signature.operation.examples for each in draft.lexicons)
    if not draft.lexicons or not is_bare or any(act.arguments or act.target for act in draft.acts):
        return None
    if english.OTHERS.find(message.words):
        return None
    everything = set(range(len(message)))
    if english.PRAISES.find(message.words) and "?" not in message.words:
        is_a_wish = english.WISHES.find(message.words) or any(map(draft.calls, draft.lexicons))
        return None if is_a_wish else Gleaned(Remark("go_on"), everything)
    for lexicon in draft.lexicons:
        shared = (each.known for each in draft.vocabulary.operations.values() if each is not lexicon)
        if (
            not lexicon.reads_only
            or stems(message.words) & lexicon.naming.difference(*shared) - english.FINDS
        ):
            return None
    is_a_question = english.ASKS_FOR_A_FACT.find(message.words) or english.ASKS_ABOUT_IT.find(message.words)
    return Gleaned(Question("knowledge", words=message.text), everything) if is_a_question else None

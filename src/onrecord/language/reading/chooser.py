"""Which operation a passage asks for. The encoder proposes; the words and values that each one can place decide."""

from collections.abc import Callable

from onrecord.language import english
from onrecord.language.filling import Attempt, attempt
from onrecord.language.mentions import described_cases, named_cases
from onrecord.language.moods import opening
from onrecord.language.passage import Passage, words_of
from onrecord.language.phrases import stem, stems
from onrecord.language.router import Route, Router
from onrecord.language.scene import Scene
from onrecord.language.slots import with_synonyms
from onrecord.language.vocabulary import Lexicon, vocabulary_of
from onrecord.text.names import humanize

SHORTLIST, MOST_CHOICES = 6, 3
# What the words add to the router's score, on which a sure route leads by about 0.5.
PER_VALUE, PER_LABEL, FOR_THE_NAME, FOR_A_FULL_READING = 0.2, 0.1, 0.2, 0.15
FOR_THE_CASE_IN_HAND, FOR_AN_OFFER, FOR_A_SEARCH = 0.1, 0.15, 0.35
# The closeness needed when no word points at the operation, or when its object is a stranger to the app.
UNHINTED_FLOOR, FOREIGN_FLOOR = 0.45, 0.6
WORTH_AN_OFFER, WORTH_A_MENTION = 0.42, 0.36
LIKE_A_SYNONYM = 0.65


class Chooser:
    def __init__(self, router: Router, scene: Scene) -> None:
        self.router, self.scene = router, scene
        self.vocabulary = vocabulary_of(scene.registry)
        self._routes: dict[str, Route] = {}

    def choose(self, passage: Passage, allowed: Callable[[Lexicon], bool] = lambda _: True) -> list[Attempt]:
        """One attempt if it is sure, up to three on a near tie, and none if the passage is out of scope."""
        named = {
            each.workflow
            for each in named_cases(passage, self.scene)
            if each.workflow and passage.tokens[each.span[-1]].kind != "word"
        }
        route = self.route(passage)
        lexicons = [
            each for each in self.vocabulary.operations.values() if allowed(each) and _can_take(each, named)
        ]
        lexicons.sort(key=lambda each: -route.scores[each.name])
        said = stems(passage.words)
        by_name = [
            each
            for each in lexicons[SHORTLIST:]
            if each.identifies or (not each.is_well_taught and each.naming & said)
        ]
        attempts = [attempt(passage, each, self.scene) for each in lexicons[:SHORTLIST] + by_name[:SHORTLIST]]
        scores = {
            each.lexicon: route.scores[each.lexicon.name] + _evidence(each) + self._context(each.lexicon)
            for each in attempts
        }
        attempts.sort(key=lambda each: -scores[each.lexicon])
        possible = [each for each in attempts if self._is_in_scope(each, route)]
        if attempts and attempts[0].lexicon.is_well_taught:
            # The margin was calibrated against every rival, so none is dropped for being far off.
            possible = attempts if possible[:1] == attempts[:1] else []
        if not possible:
            return []
        if (
            len(possible) == 1
            or _is_asked_for_by_its_verb(possible)
            or scores[possible[0].lexicon] - scores[possible[1].lexicon] >= self.router.margin
        ):
            return possible[:1]
        return possible[:MOST_CHOICES]

    def suggest(self, passage: Passage) -> list[Lexicon]:
        """What may help someone who only tells of their trouble: "my internet is down"."""
        closeness = self.route(passage).closeness
        near = [each for each in self.vocabulary.operations.values() if not each.signature.operation.role]
        near = [each for each in near if not each.is_well_taught and closeness[each.name] >= WORTH_A_MENTION]
        near.sort(key=lambda each: -closeness[each.name])
        return near[:MOST_CHOICES] if near and closeness[near[0].name] >= WORTH_AN_OFFER else []

    def concerns_the_app(self, passage: Passage) -> bool:
        """Whether a question that no operation answers may still be one for this business."""
        if self.vocabulary.is_well_taught:
            return max(self.route(passage).closeness.values()) >= self.router.floor
        return any(
            token.cases
            or token.word in english.CUSTOM
            or (token.is_content and token.stem in self.vocabulary.telling)
            for token in passage.tokens
        )

    def _context(self, lexicon: Lexicon) -> float:
        targets = lexicon.signature.targets
        is_discussed = targets and any(case.workflow is targets[0].workflow for case in self.scene.focus)
        is_offered = lexicon.name in (self.scene.offered or ())
        return FOR_THE_CASE_IN_HAND * bool(is_discussed) + FOR_AN_OFFER * is_offered

    def route(self, passage: Passage) -> Route:
        sentence = self._gist(passage)
        if sentence not in self._routes:
            self._routes[sentence] = self.router.route(sentence)
        return self._routes[sentence]

    def _gist(self, passage: Passage) -> str:
        """The passage with each case as its noun and without quotations, which would only mislead the encoder."""
        scene, workflows = self.scene, self.scene.registry.workflows
        quoted = (index for index, token in enumerate(passage.tokens) if token.kind == "quotation")
        swaps = dict.fromkeys(quoted, "") if len(passage) > 2 and self.vocabulary.has_texts else {}
        mentions = named_cases(passage, scene, codes_are_values=True) if workflows else []
        for mention in mentions or described_cases(passage, scene, workflows, self.vocabulary.known):
            if passage.tokens[mention.span[-1]].found and not mentions:
                continue
            name = mention.workflow or (next(iter(workflows)) if len(workflows) == 1 else None)
            article = "" if passage.word(mention.span.start - 1) in english.DETERMINERS else "my "
            swaps |= dict.fromkeys(mention.span, "")
            swaps[mention.span.start] = f"{article}{workflows[name].noun}" if name else "it"
        if not swaps:
            return passage.text
        words = (swaps.get(index, passage.written(index)) for index in range(len(passage)))
        return " ".join(words)

    def _is_in_scope(self, found: Attempt, route: Route) -> bool:
        closeness = route.closeness[found.lexicon.name]
        if found.lexicon.is_well_taught:
            return closeness >= self.router.floor or (bool(found.labelled) and not found.left_over)
        if found.lexicon.identifies and found.filled:
            return _introduces_the_user(found)
        if _asks_for_another_action(found):
            return False
        if not found.left_over and (found.is_hinted or found.filled):
            return True
        if found.labelled and found.is_named:
            return True
        only_its_verb_is_new = all(found.passage.tokens[at].stem in english.CREATES for at in found.left_over)
        if found.lexicon.signature.operation.creates and len(found.filled) > 1 and only_its_verb_is_new:
            return True
        if not found.is_hinted and not found.described and _asks_for_another_change(found):
            return False
        if stranger := _foreign_object(found):
            is_ours = closeness >= self.router.floor and (
                _seeks(found) or self._is_a_synonym(stranger, found)
            )
            return is_ours or closeness >= FOREIGN_FLOOR
        if found.is_named and (found.gives_something or found.described):
            return True
        return closeness >= (self.router.floor if found.is_hinted or _seeks(found) else UNHINTED_FLOOR)

    def _is_a_synonym(self, word: str, found: Attempt) -> bool:
        """To an app that calls taxis, a cab is no stranger."""
        operation = found.lexicon.signature.operation
        own = {each for text in (operation.summary, *operation.examples) for each in words_of(text)}
        content = [
            each for each in own if each not in english.FILLER and stem(each) not in self.vocabulary.verbs
        ]
        return max(self.router.likeness(word, content), default=0) >= LIKE_A_SYNONYM


def _can_take(lexicon: Lexicon, workflows: set[str]) -> bool:
    """An operation that has no place for a named case is not meant, unless it takes ids as plain text."""
    takes = {target.workflow.name for target in lexicon.signature.targets}
    return (
        not workflows
        or bool(takes & workflows)
        or any(slot.kind in ("code", "word", "prose") for slot in lexicon.slots)
    )


def _is_asked_for_by_its_verb(ranked: list[Attempt]) -> bool:
    """The encoder finds "book a visit" like "move a visit", but the user has said which."""
    passage = ranked[0].passage
    verb = stem(passage.word(_verb_at(passage)))
    named = [each for each in ranked if verb in each.lexicon.naming]
    return named == ranked[:1] and not ranked[0].lexicon.is_well_taught and not ranked[0].left_over


def _introduces_the_user(found: Attempt) -> bool:
    """ "I'm Ada Lovelace" does. "I'm tired" and "on 3 May" do not, and would cost the caller an attempt."""
    is_a_name = any(isinstance(value, str) and value.istitle() for value in found.filled.values())
    return bool(found.labelled) or (not found.left_over and (is_a_name or len(found.filled) > 1))


def _evidence(found: Attempt) -> float:
    values = len(found.filled) + len(found.doubted) + len(found.targets)
    placed = PER_VALUE * min(values, 3) + PER_LABEL * bool(found.labelled)
    if found.lexicon.is_well_taught:
        return placed
    placed += FOR_A_SEARCH * _seeks(found)
    return placed + FOR_THE_NAME * found.is_named + FOR_A_FULL_READING * (not found.left_over)


def _seeks(found: Attempt) -> bool:
    """Whether the user looks for something, and the operation is one that searches."""
    operation = found.lexicon.signature.operation
    searches = any(english.SEEKS.at(words_of(each)) for each in (humanize(operation.name), operation.summary))
    return bool(found.lexicon.reads_only and searches and english.SEEKS.find(found.passage.words))


def _verb_at(passage: Passage) -> int:
    start = opening(passage.words)[1]
    while passage.word(start) in english.PADDING or passage.word(start) == "to":
        start += 1
    return start


def _asks_for_another_action(found: Attempt) -> bool:
    """To the encoder "cancel my order" is close to "refund my order", and "unfreeze" to "freeze"."""
    passage, known = found.passage, found.lexicon.known
    if (index := _verb_at(passage)) not in found.left_over:
        return False
    verb, creates = passage.tokens[index].stem, found.lexicon.signature.operation.creates
    if verb in english.CANCELS and (creates or found.lexicon.reads_only):
        return True
    takes_away = verb in english.CANCELS or verb in english.REMOVES
    if takes_away and found.lexicon.name.startswith("add_"):
        return True
    if found.is_named or (creates and verb in english.CREATES):
        return False
    is_opposite = verb.removeprefix("un") in known or f"un{verb}" in known
    return is_opposite or (
        verb not in english.GENERAL_VERBS and any(verb in line for line in english.SAME_ACTION)
    )


def only_shares_a_word(found: Attempt) -> bool:
    """ "Can I bring a guest?" has neither the verb nor the whole object of `add_guest_passes`."""
    lexicon, passage = found.lexicon, found.passage
    verb, thing = passage.word(_verb_at(passage)), humanize(lexicon.name).split()[1:]
    return (
        not (found.gives_something or found.described or lexicon.is_well_taught or lexicon.reads_only)
        and verb not in english.FILLER
        and stem(verb) not in lexicon.known
        and "my" not in passage.words
        and len(thing) > 1
        and not stems(thing) <= with_synonyms(stems(passage.words))
    )


def _asks_for_another_change(found: Attempt) -> bool:
    """ "Change booking 52 to 4 people" shares only its case with an operation that cancels bookings."""
    passage = found.passage
    has_stray_value = any(passage.tokens[index].found for index in found.left_over)
    edits = passage.word(_verb_at(passage)) in english.EDITS and not found.lexicon.slots
    return has_stray_value or edits


def _foreign_object(found: Attempt) -> str | None:
    """ "Cancel my gym membership", said to a shop."""
    passage = found.passage
    if (
        found.gives_something
        or found.described
        or not found.lexicon.nouns.isdisjoint(stems(passage.words[1:]))
    ):
        return None
    for index in found.left_over[:1]:
        # In "a window seat" the strange word only describes something of ours.
        describes = stem(passage.word(index + 1)) in found.lexicon.telling
        if passage.word(index - 1) in english.DETERMINERS and not describes:
            return passage.word(index)
    return None

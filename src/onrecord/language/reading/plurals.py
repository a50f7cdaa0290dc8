"""One clause that makes several requests: "cancel A-17 and A-18", "join the club on the yearly plan"."""

from dataclasses import replace

from onrecord.language import english
from onrecord.language.filling import Attempt
from onrecord.language.mentions import named_cases
from onrecord.language.reading.chooser import Chooser
from onrecord.language.reading.clauses import Clause
from onrecord.language.scene import Scene
from onrecord.turn.moves import Described

# Beyond this the scene may not hold all of the user's cases, so the engine asks which.
MOST_CASES = 5


def one_for_each_case(found: Attempt, scene: Scene) -> list[Attempt]:
    signature, passage = found.lexicon.signature, found.passage
    if len([each for each in signature.targets if not each.implied]) != 1:
        return [found]
    first = signature.targets[0]
    targets: list[str | Described] = []
    placed: set[int] = set()
    if found.target:
        joined = [
            each for each in named_cases(passage, scene) if passage.word(each.span.start - 1) in (",", "and")
        ]
        targets = [found.target, *(each.target for each in joined)]
        placed = {index for each in joined for index in each.span}
    else:
        cases = [case for case in scene.cases if case.workflow is first.workflow and not case.finished]
        for index, word in enumerate(passage.words):
            following = passage.tokens[index + 1 : index + 4]
            of_cases = any(
                token.word == "them" or (token.stem in found.lexicon.nouns and token.word != token.stem)
                for token in following
            )
            if (word == "both" and len(cases) == 2) or (
                word in english.EVERY and word != "both" and of_cases and len(cases) <= MOST_CASES
            ):
                targets = [case.id for case in cases]
                placed = {index, *(at for at in range(index + 1, index + 4) if passage.word(at) == "them")}
    left_over = tuple(index for index in found.left_over if index not in placed)
    return [replace(found, targets={first.name: target}, left_over=left_over) for target in targets] or [
        found
    ]


def two_in_one(clause: Clause, chooser: Chooser) -> tuple[Clause, Clause] | None:
    """The halves, if one creates a record and the other gives it a value, and each is read in full."""
    words = clause.passage.words
    cut = next((index for index, word in enumerate(words) if index and word in english.ACCOMPANIES), None)
    if cut is None or clause.mood != "request":
        return None
    head, tail = (
        replace(clause, passage=clause.passage.part(span)) for span in (range(cut), range(cut, len(words)))
    )
    match chooser.choose(head.passage), chooser.choose(tail.passage):
        case [first], [second] if first.lexicon.signature.operation.creates and second.labelled:
            is_read_in_full = not first.left_over and not second.left_over
            return (head, tail) if is_read_in_full and first.lexicon is not second.lexicon else None
    return None

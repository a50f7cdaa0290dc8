"""Readings that place every word and may still be wrong. An operation that runs with no card gets one for them."""

from collections.abc import Iterator
from itertools import pairwise

from onrecord.language import english
from onrecord.language.moods import opening
from onrecord.language.passage import Passage, words_of
from onrecord.language.phrases import stem, stems
from onrecord.language.slots import TEXT, Filled, role_of, with_synonyms
from onrecord.language.vocabulary import Lexicon
from onrecord.text.names import humanize


def lacks_its_verb(passage: Passage, lexicon: Lexicon) -> bool:
    """ "I want the newsletter" names only the thing, and may ask for the opposite of `unsubscribe`."""
    if any(slot.required for slot in lexicon.slots):
        return False
    said = with_synonyms(stems(passage.words))
    return not any(cue <= said for cue in _ways_to_ask(lexicon))


def _ways_to_ask(lexicon: Lexicon) -> Iterator[frozenset[str]]:
    """Each defining sentence's verb with its particle, or all of a sentence that opens with no verb."""
    operation = lexicon.signature.operation
    written = (humanize(operation.name), operation.summary, *operation.examples)
    sentences = [words for each in written if (words := [w for w in words_of(each) if w[0].isalpha()])]
    own = stem(sentences[0][0])
    things = stems(
        word for words in sentences for before, word in pairwise(words) if before in english.DETERMINERS
    )
    for words in sentences:
        mood, length = opening(words)
        rest = words[length:] if mood == "request" else words
        verb = next((word for word in rest if word not in english.FILLER), None)
        # "Put a hold on it" does not make a mere thing of the verb of `hold`.
        is_a_thing = verb and stem(verb) in things and (stem(verb) != own or len(sentences[0]) > 1)
        if verb is None or is_a_thing or mood not in (None, "request"):
            yield stems(words)
        else:
            particles = [word for word in (*rest[1:3], rest[-1]) if word in english.PARTICLES]
            yield stems([verb, *particles])


def tells_where_from(passage: Passage, lexicon: Lexicon) -> bool:
    """ "Move me from locker 12" gives the value that is to go, and none to take its place."""
    words = passage.words
    if "from" not in words or any(role_of(slot.argument.name) == "from" for slot in lexicon.slots):
        return False
    after = passage.tokens[words.index("from") + 1 :]
    if any(token.word in ("to", "until") for token in after):
        return False
    return any(
        token.is_content and not (token.cases or token.stem in lexicon.nouns or token.word == "now")
        for token in after
    )


def has_free_text(filled: Filled, passage: Passage) -> bool:
    """Whether a value is text that any words would pass for, and that the user did not set off in quotes."""
    is_quoted = all(token.kind == "quotation" or not token.is_content for token in passage.tokens)
    return not (is_quoted and any(token.kind == "quotation" for token in passage.tokens)) and any(
        slot.kind in TEXT and not slot.listed and value is not None for slot, value in filled.items()
    )


def is_just_the_value(passage: Passage, filled: Filled) -> bool:
    """One word or a proper name, taken whole. "My locker is broken" is hardly a nickname."""
    texts = [
        str(each) for value in filled.values() for each in (value if isinstance(value, list) else [value])
    ]
    pieces = {piece.strip(".,!;\"'“”") for piece in passage.text.split()}
    return all(
        (len(words := text.split()) == 1 or text.istitle())
        and all(word.strip(".,!;") in pieces for word in words)
        for text in texts
    )

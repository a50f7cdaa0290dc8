"""Checks on a sentence that stands in for another, so that a slip fails at definition and never in a reply."""

from collections.abc import Collection
from difflib import get_close_matches
from string import Formatter

from onrecord.errors import DefinitionError
from onrecord.facts.english import SENTENCES


def placeholders(template: str) -> set[str]:
    """Each as it is written, with its path and format. Raises ValueError for a stray brace."""
    return {
        "{" + name + (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "") + "}"
        for _, name, spec, conversion in Formatter().parse(template)
        if name is not None
    }


def check_override(key: str, sentence: object, where: str) -> None:
    """A built-in sentence may be replaced by one that leaves values out, but not by one that needs more."""
    if key not in SENTENCES:
        # People often give the sentence itself where its key belongs.
        by_text = {text: each for each, text in SENTENCES.items()}
        close = _closest(str(key), [*SENTENCES, *by_text])
        mend = (
            f"Did you mean {by_text.get(close, close)!r}?"
            if close
            else "app.translation_template() lists them."
        )
        raise DefinitionError(f"{where}: no built-in sentence has the key {key!r}. {mend}")
    if not isinstance(sentence, str) or not sentence.strip():
        raise DefinitionError(f"{where}: {key!r} needs a sentence, such as {SENTENCES[key]!r}.")
    _check_known(sentence, placeholders(SENTENCES[key]), f"{where}: {key!r}")


def check_translation(source: str, translation: str, where: str) -> None:
    """An app's text keeps exactly its values: a card that lost its amount would still be confirmed."""
    try:
        wanted = placeholders(source)
    except ValueError:
        return  # Plain text with a brace in it, which is never filled.
    about = f"{where}: the translation of {source!r}"
    if lost := wanted - _check_known(translation, wanted, about):
        raise DefinitionError(f"{about} leaves out {min(lost)}. Put it back, spelled the same.")


def _check_known(sentence: str, known: set[str], about: str) -> set[str]:
    try:
        used = placeholders(sentence)
    except ValueError:
        raise DefinitionError(f"{about} has a stray brace. Close it, or double it to show it.") from None
    if unknown := used - known:
        close = _closest(min(unknown), known)
        others = f"It can use: {', '.join(sorted(known))}." if known else "It takes no values."
        raise DefinitionError(f"{about} uses {min(unknown)}. {f'Did you mean {close}?' if close else others}")
    return used


def _closest(word: str, known: Collection[str]) -> str | None:
    return next(iter(get_close_matches(word, known, n=1, cutoff=0.7)), None)

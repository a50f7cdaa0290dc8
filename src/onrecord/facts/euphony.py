"""Small words that change with the sound after them, which no catalogue can know before a sentence is filled."""

import re
from collections.abc import Mapping

# By language: a word before a placeholder, the letters that change it, and what it then becomes.
_RULES = {
    "fr": (re.compile(r"\b([dD]|[qQ]u)e (?=\{(\w+)\})"), tuple("aeiouàâéèêîô"), r"\1'"),  # d'annuler
    "it": (re.compile(r"\b(a) (?=\{(actions?)\})"), ("a",), r"\1d "),  # ad annullare
}


def smoothed(template: str, parts: Mapping[str, object], language: str) -> str:
    if language not in _RULES:
        return template
    word, letters, changed = _RULES[language]
    return word.sub(
        lambda match: match.expand(changed) if str(parts[match[2]]).lower().startswith(letters) else match[0],
        template,
    )


def smoothed_list(listed: str, last: str, language: str) -> str:
    """Spanish "y" is "e" before the sound of an i, and "o" is "u" before that of an o."""
    if language != "es":
        return listed
    for word, sound, changed in ((" y ", r"h?[ií](?![aeou])", " e "), (" o ", r"h?[oó]", " u ")):
        if listed.endswith(word + last) and re.match(sound, last, re.IGNORECASE):
            return listed.removesuffix(word + last) + changed + last
    return listed

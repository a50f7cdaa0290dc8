"""English grammar for a field's label. Other languages word their sentences so that a label needs none."""

import re

_PARTICIPLE = re.compile(r"\w{3,}(?<!e)ed|owed|used|paid|sent|spent|left|due")
_NOUN_PHRASE = re.compile(
    r"(?!(?:is|has|can|needs|wants|the|an?|your|how|wh(?:at|en|ere|o|y)|to|from|by)\b)[a-z ]+"
)
_DECIMAL = re.compile(r"-?\d+(?:\.\d+)?")


def with_article(label: str, value: object) -> str | None:
    """ "The status", or None if the label is no plain noun. `value` is the field's, in JSON."""
    if isinstance(value, bool) or not _NOUN_PHRASE.fullmatch(label):
        return None
    if not _PARTICIPLE.fullmatch(label):
        return f"the {label}"
    amount = value.get("amount") if isinstance(value, dict) else value
    return f"the amount {label}" if isinstance(amount, str) and _DECIMAL.fullmatch(amount) else None

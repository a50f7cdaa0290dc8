"""Text from users and records, made safe to print: a terminal shows all of it and obeys none of it."""

import re

# Control characters but tab and newline, the marks that reorder text, and halves of surrogate pairs.
_OBEYED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    return _OBEYED.sub(lambda found: ascii(found[0])[1:-1], text)

"""What an operation, tool or hook may know beyond its arguments. No model sees or fills it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import blake2b
from typing import Any

from pydantic_core import from_json, to_json

from onrecord.errors import DefinitionError
from onrecord.facts.wording import Wording
from onrecord.records.fields import filled
from onrecord.text.names import end_sentence

# No 0, O, 1, I or L: people read these ids aloud and type them back.
_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ"
_SYMBOLS = _LETTERS + "23456789"


def readable_id(seed: str) -> str:
    """Ten symbols that the seed fixes. The second is a digit, so the id never passes for a word."""
    noise = blake2b(seed.encode(), digest_size=10).digest()
    rest = "".join(_SYMBOLS[byte % len(_SYMBOLS)] for byte in noise[2:])
    return f"{_LETTERS[noise[0] % len(_LETTERS)]}{noise[1] % 8 + 2}{rest}"


@dataclass(slots=True)
class Context:
    """`now` and `new_id()` are frozen with the card, so that confirming gives the diff that was shown."""

    user: str | None
    actor: str | None
    now: datetime
    deps: Any
    state: Mapping[str, Any]
    wording: Wording = field(default_factory=Wording, repr=False)
    seed: str = field(default="", repr=False)
    conversation_id: str = ""
    settable: frozenset[str] = field(default=frozenset(), repr=False)
    writes: dict[str, Any] = field(default_factory=dict, repr=False)
    disclosures: list[str] = field(default_factory=list, repr=False)
    _ids_given: int = field(default=0, repr=False)

    @property
    def locale(self) -> str:
        return self.wording.locale

    def new_id(self) -> str:
        self._ids_given += 1
        return readable_id(f"{self.seed}/{self._ids_given}")

    def set(self, key: str, value: Any) -> None:
        """Write a key of the conversation's state if the act succeeds."""
        if key not in self.settable:
            raise DefinitionError(f"ctx.set({key!r}) is not declared. Add sets=[{key!r}] to the decorator.")
        self.writes[key] = from_json(to_json(value), allow_inf_nan=False)

    def translate(self, text: str, /, **values: object) -> str:
        """A text from the app's code in the conversation's language: `ctx.translate("Due {day}.", day=day)`."""
        return filled(text, values, self.wording)

    def disclose(self, sentence: str, /, **values: object) -> None:
        """Put a consequence on the card: `ctx.disclose("You pay {fee}.", fee=fee)`."""
        self.disclosures.append(end_sentence(filled(sentence, values, self.wording)))

"""A conversation's way with words: its sentences, and its locale and zone for values."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta, tzinfo
from decimal import Decimal
from enum import Enum

from onrecord.facts.english import SENTENCES
from onrecord.text import formatting
from onrecord.text.money import Money
from onrecord.text.names import humanize


@dataclass(frozen=True, slots=True)
class Wording:
    locale: str = "en"
    zone: tzinfo | None = None

    def say(self, key: str, /, **parts: object) -> str:
        return SENTENCES[key].format_map(parts)

    def listing(self, items: Sequence[str], *, either: bool = False) -> str:
        return formatting.format_list(items, self.locale, either=either)

    def scalar(self, value: object) -> str:
        match value:
            case None | "":
                return self.say("value.none")
            case bool():
                return self.say("value.yes" if value else "value.no")
            case Enum():
                return choice_label(value)
            case Decimal():
                return formatting.format_number(value, self.locale)
            case float():
                number = Decimal(int(value)) if value.is_integer() else Decimal(repr(value))
                return formatting.format_number(number, self.locale)
            case bytes():
                return self.say("value.bytes", count=len(value))
            case Money():
                return formatting.format_money(value, self.locale)
            case date() | time() | timedelta():
                return formatting.format_when(value, self.locale, self.zone)
        return str(value)


def choice_label(choice: object) -> str:
    """An enum member or literal without its programmer's spelling: `no_longer_needed` reads as words."""
    if isinstance(choice, Enum):
        return choice_label(choice.value) if isinstance(choice.value, str) else humanize(choice.name)
    return humanize(choice) if isinstance(choice, str) and "_" in choice else str(choice)

"""Which keys press which options. Anything else that is typed, other numbers included, is a message."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, product
from string import ascii_lowercase

from onrecord.facts import Card, Option


@dataclass(frozen=True, slots=True)
class Button:
    card: Card
    option: Option


def buttons_for(cards: Sequence[Card]) -> dict[str, Button]:
    """Numbers, through all the cards. Letters if "2" could as well mean the option "2 nights" or "2:30"."""
    buttons = [Button(card, option) for card in cards for option in card.options]
    numbered = {str(number): button for number, button in enumerate(buttons, 1)}
    clash = any(
        number in numbered and number != key
        for key, button in numbered.items()
        for number in re.findall(r"(?<![\w.,:])\d+", button.option.label)
    )
    letters = ("".join(each) for length in count(1) for each in product(ascii_lowercase, repeat=length))
    return dict(zip(letters, buttons, strict=False)) if clash else numbered

"""When and where words were said. The readers have no clock, so both arrive as data."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Setting:
    """`now` is aware and in the user's own zone; `locale` is like "en", "en_GB" or "it"."""

    now: datetime
    locale: str = "en"

    def __post_init__(self) -> None:
        if self.now.utcoffset() is None:
            raise ValueError(
                f"{self.now} has no time zone, so 'tomorrow' has no meaning. "
                "Pass an aware datetime in the user's zone."
            )

"""A date and time that is given in halves: "Friday", and then "10 am". A day alone is never taken for midnight."""

from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from typing import Any, Literal


def lacking(given: Any) -> Literal["day", "time"] | None:
    """The half that is missing from a value given for a datetime."""
    half = _parsed(given)
    return None if isinstance(half, datetime | None) else "time" if isinstance(half, date) else "day"


def completed(known: Any, given: Any, zone: tzinfo | None) -> Any:
    """The given half with the other half of what was known, or `given` as it is."""
    old, new = _parsed(known), _parsed(given)
    if isinstance(old, datetime) and old.tzinfo:
        old = old.astimezone(zone)
    if type(new) is date and isinstance(old, datetime | time):
        return datetime.combine(new, old.time() if isinstance(old, datetime) else old, zone).isoformat()
    if isinstance(new, time) and isinstance(old, date):
        return datetime.combine(old, new, zone).isoformat()
    return given


def _parsed(given: Any) -> date | time | None:
    if isinstance(given, str) and ("-" in given or ":" in given):
        for kind in (date, datetime, time):
            with suppress(ValueError):
                return kind.fromisoformat(given)
    return None

"""The limits that keep a hostile document cheap to refuse."""

from onrecord.flow.faults import Fault, Place

MAX_BYTES = 4 * 1024 * 1024
MAX_DEPTH = 64
MAX_VALUES = 250_000

TOO_DEEP = f"It nests more than {MAX_DEPTH} levels deep. Flatten it."
TOO_MANY = f"It holds more than {MAX_VALUES:,} values, counting each use of an alias. Split it."


class Unusable(Exception):
    def __init__(self, message: str, place: Place = ()) -> None:
        self.fault = Fault(place, message)

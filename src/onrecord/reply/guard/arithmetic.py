"""Which amounts follow from those that a reply shows. Any sum of what is on record would let too much through."""

from collections.abc import Collection, Sequence
from decimal import Decimal

_LONGEST_SUM = 8
# How far apart, counted in amounts, a result and the operands that it is read with may stand.
_REACH = 12


def follows(
    index: int, amounts: Sequence[Decimal], sound: Collection[int], counts: Collection[Decimal]
) -> bool:
    """Whether `amounts[index]` is a sum, difference or multiple of the `sound` ones, which are indexes too."""
    result = amounts[index]
    near = [amounts[each] for each in range(max(0, index - _REACH), index + _REACH + 1) if each in sound]
    if any(result == one * count or result * count == one for one in near for count in counts):
        return True
    for position, one in enumerate(near):
        for other in near[position + 1 :]:
            if result in (one + other, abs(one - other)):
                return True
    for start in range(len(near)):
        total = near[start]
        for amount in near[start + 1 : start + _LONGEST_SUM]:
            total += amount
            if result == total or any(result == total * count for count in counts):
                return True
    return False

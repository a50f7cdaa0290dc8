"""Comparing what a scenario expects with a fact or a record. Only what it names has to match."""

import json
from decimal import Decimal, InvalidOperation
from typing import Any


def first_mismatch(expected: Any, found: Any, path: str = "") -> tuple[str, str, str] | None:
    """Where the two differ, what was expected there and what was found. A key may be a dotted path."""
    if not isinstance(expected, dict) or not isinstance(found, dict | list):
        return None if _same(expected, found) else (path, render(expected), render(found))
    for key, wanted in expected.items():
        where, value = f"{path}.{key}".lstrip("."), found
        for step in [key] if isinstance(found, dict) and key in found else key.split("."):
            members = (
                {str(index): item for index, item in enumerate(value)} if isinstance(value, list) else value
            )
            if not isinstance(members, dict) or step not in members:
                return where, render(wanted), "no such field"
            value = members[step]
        if mismatch := first_mismatch(wanted, value, where):
            return mismatch
    return None


def render(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _same(expected: Any, found: Any) -> bool:
    if isinstance(expected, list) and isinstance(found, list):
        return len(expected) == len(found) and not any(map(first_mismatch, expected, found))
    if isinstance(expected, bool) or isinstance(found, bool):
        return expected is found
    # A Decimal is text in JSON, and a scenario writes it as a number.
    if isinstance(expected, int | float) and isinstance(found, str):
        try:
            return Decimal(str(expected)) == Decimal(found)
        except InvalidOperation:
            return False
    return bool(expected == found)

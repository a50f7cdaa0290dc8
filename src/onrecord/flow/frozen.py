"""Lets frozen definitions accept lists, dicts and lone names, and keep none of the caller's containers."""

from collections.abc import Iterable
from types import MappingProxyType


def freeze_lists(definition: object, *fields: str) -> None:
    for field in fields:
        given = getattr(definition, field)
        # `allow="faq"` means one tool, not three letters.
        lone = isinstance(given, str) or not isinstance(given, Iterable)
        object.__setattr__(definition, field, (given,) if lone else tuple(given))


def freeze_maps(definition: object, *fields: str) -> None:
    for field in fields:
        if (given := getattr(definition, field)) is not None:
            object.__setattr__(definition, field, MappingProxyType(dict(given)))

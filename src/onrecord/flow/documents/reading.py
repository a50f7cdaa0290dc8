"""Reads a file into plain JSON values, within limits that keep a hostile document cheap to refuse."""

import json
import math
from collections import Counter
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from onrecord.flow.computed import as_text
from onrecord.flow.faults import Fault, InvalidFlow, Place

MAX_BYTES = 4 * 1024 * 1024
MAX_DEPTH = 64
MAX_VALUES = 250_000

_TOO_DEEP = f"It nests more than {MAX_DEPTH} levels deep. Flatten it."
_TOO_MANY = f"It holds more than {MAX_VALUES:,} values, counting each use of an alias. Split it."


class _Unusable(Exception):
    def __init__(self, message: str, place: Place = ()) -> None:
        self.fault = Fault(place, message)


class _Pairs(list[tuple[Any, Any]]):
    """A JSON object before its keys have been checked for repeats."""


class _Constructor(SafeConstructor):
    """YAML 1.2 has no timestamps: 2027-01-31 is text, as it is in JSON."""


_Constructor.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_scalar)


def read_file(path: Path) -> Any:
    """A `.json` file is read as JSON, and any other as YAML."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise _Unusable(
                f"It is larger than {MAX_BYTES // 2**20} MiB. Move its scenarios into files of their own."
            )
        parsed = json.loads(data, object_pairs_hook=_Pairs) if path.suffix.lower() == ".json" else _yaml(data)
    except _Unusable as error:
        fault = error.fault
    except OSError as error:
        fault = Fault((), f"It cannot be read: {error.strerror}.")
    except RecursionError:
        fault = Fault((), _TOO_DEEP)
    except json.JSONDecodeError as error:
        fault = Fault((), f"line {error.lineno}, column {error.colno}: This is not valid JSON: {error.msg}.")
    except MarkedYAMLError as error:
        mark, problem = error.problem_mark, " ".join(str(error.problem).partition(" with value ")[0].split())
        fault = Fault(
            (), f"line {mark.line + 1}, column {mark.column + 1}: This is not valid YAML: {problem}."
        )
    except (YAMLError, ValueError, TypeError) as error:
        fault = Fault((), f"It cannot be parsed ({' '.join(str(error).split())}). Is it UTF-8 text?")
    else:
        return plain(parsed, str(path))
    raise InvalidFlow(str(path), [fault])


def _yaml(data: bytes) -> Any:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _Constructor
    if (root := yaml.compose(data)) is None:
        return None
    # Measured before anything is built, because merge keys expand while they are constructed.
    pending: list[tuple[Node, int]] = [(root, 0)]
    values = 0
    while pending:
        node, depth = pending.pop()
        values += 1
        if depth > MAX_DEPTH or values > MAX_VALUES:
            raise _Unusable(
                f"line {node.start_mark.line + 1}: {_TOO_DEEP if depth > MAX_DEPTH else _TOO_MANY}"
            )
        if isinstance(node, MappingNode):
            pending += ((part, depth + 1) for pair in node.value for part in pair)
        elif isinstance(node, SequenceNode):
            pending += ((item, depth + 1) for item in node.value)
    return yaml.constructor.construct_document(root)


def plain(parsed: Any, source: str) -> Any:
    """A copy that holds JSON values only, with no repeated key and within the limits."""
    values = 0

    def visit(value: Any, place: Place) -> Any:
        nonlocal values
        values += 1
        if len(place) > MAX_DEPTH or values > MAX_VALUES:
            raise _Unusable(_TOO_MANY if values > MAX_VALUES else _TOO_DEEP, place[:4])
        if isinstance(value, dict | _Pairs):
            # In YAML, the keys `true` and `1` are not text until we make them so.
            pairs = [
                (as_text(key), item) for key, item in (value.items() if isinstance(value, dict) else value)
            ]
            if len(dict(pairs)) < len(pairs):
                [(repeated, _)] = Counter(key for key, _ in pairs).most_common(1)
                raise _Unusable(f"The key {repeated!r} is given twice. Keep one.", place)
            return {key: visit(item, (*place, key)) for key, item in pairs}
        if isinstance(value, list | tuple):
            return [visit(item, (*place, index)) for index, item in enumerate(value)]
        if (
            value is None
            or isinstance(value, str | int)
            or (isinstance(value, float) and math.isfinite(value))
        ):
            return value
        raise _Unusable(f"JSON has no such {type(value).__name__}. Use text or a finite number.", place)

    try:
        return visit(parsed, ())
    except _Unusable as error:
        raise InvalidFlow(source, [error.fault]) from None
    except TypeError:
        raise InvalidFlow(source, [Fault((), "A key is not text. Put it in quotes.")]) from None

"""Parses YAML 1.2 safely: no Python objects, and no alias that expands past the limits."""

from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from onrecord.flow.documents.limits import MAX_DEPTH, MAX_VALUES, TOO_DEEP, TOO_MANY, Unusable


class _Constructor(SafeConstructor):
    """YAML 1.2 has no timestamps: 2027-01-31 is text, as it is in JSON."""


_Constructor.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_scalar)


def parse_yaml(data: bytes) -> Any:
    try:
        return _parse(data)
    except MarkedYAMLError as error:
        # A duplicate key's message goes on to quote both values, which may be long or private.
        problem = " ".join(str(error.problem).partition(" with value ")[0].split())
        where = f"line {error.problem_mark.line + 1}, column {error.problem_mark.column + 1}"
        raise Unusable(f"{where}: This is not valid YAML: {problem}.") from None
    except (YAMLError, KeyError, AssertionError) as error:  # the last two: a wrong `!!bool` or `%YAML`
        raise Unusable(f"This is not valid YAML: {' '.join(str(error).split())}.") from None


def _parse(data: bytes) -> Any:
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
            raise Unusable(f"line {node.start_mark.line + 1}: {TOO_DEEP if depth > MAX_DEPTH else TOO_MANY}")
        if isinstance(node, MappingNode):
            pending += ((part, depth + 1) for pair in node.value for part in pair)
        elif isinstance(node, SequenceNode):
            pending += ((item, depth + 1) for item in node.value)
    return yaml.constructor.construct_document(root)

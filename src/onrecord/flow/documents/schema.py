"""The JSON Schema of documents, generated from their shapes and shipped as `flow.schema.json`."""

from typing import Any

from pydantic import TypeAdapter

from onrecord.flow.documents.app_shapes import AppShape
from onrecord.flow.documents.flow_shapes import ConversationShape, FlowShape
from onrecord.flow.documents.script_shapes import Scenario


def document_schema() -> dict[str, Any]:
    generated = TypeAdapter(AppShape | ConversationShape | FlowShape | Scenario).json_schema()
    app, *others = generated["anyOf"]
    # An app takes unknown keys, so without this any object at all would pass as one.
    app["anyOf"] = [{"required": [key]} for key in ("flow", "conversation", "skills")]
    for kind in others:
        generated["$defs"][kind["$ref"].rpartition("/")[2]]["properties"]["$schema"] = {"type": "string"}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "onrecord flow document",
        **generated,
    }

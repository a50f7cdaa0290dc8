"""Flows and their tests as JSON or YAML. Loading one never runs a command, opens a URL or calls a model."""

from onrecord.flow.documents.export import to_document
from onrecord.flow.documents.loading import Document, load_document, load_flow, parse_document, parse_flow
from onrecord.flow.documents.schema import document_schema
from onrecord.flow.documents.script_shapes import Expectation, Scenario, ScenarioStep, Script, ScriptEvent

__all__ = [
    "Document",
    "Expectation",
    "Scenario",
    "ScenarioStep",
    "Script",
    "ScriptEvent",
    "document_schema",
    "load_document",
    "load_flow",
    "parse_document",
    "parse_flow",
    "to_document",
]

"""Prints the JSON Schema, to refresh the shipped copy after a shape has changed."""

import json

from onrecord.flow.documents.schema import document_schema

if __name__ == "__main__":
    print(json.dumps(document_schema(), indent=2))

"""Reads a message with one call to a language model, and trusts nothing that the model answers."""

from onrecord.language.model.interpreter import ModelInterpreter

__all__ = ["ModelInterpreter"]

"""Reads a customer's words into moves. Importing this package loads no model and no numerical library."""

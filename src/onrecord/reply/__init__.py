"""A decided turn in words."""

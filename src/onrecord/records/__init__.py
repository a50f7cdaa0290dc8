"""Workflows, operations and diffs: what an app defines, checked when it is defined."""

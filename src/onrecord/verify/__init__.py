"""Checks flows with no language model: runs their scenarios and tests, and draws them."""

from onrecord.verify.driver import Driver
from onrecord.verify.graph import mermaid
from onrecord.verify.results import Failure, Result, Unmet
from onrecord.verify.scenarios import run_scenario
from onrecord.verify.suite import Check, Suite, collect

__all__ = ["Check", "Driver", "Failure", "Result", "Suite", "Unmet", "collect", "mermaid", "run_scenario"]

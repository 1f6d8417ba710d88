"""Runs IR on all inputs at once, and finds every result that its semantics allow."""

from harness.verify.interpreter.control import interpret

__all__ = ["interpret"]

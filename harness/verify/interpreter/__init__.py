"""Runs IR on all inputs at once, and finds every result that its semantics allow."""

# These register the meanings of instructions.
from harness.verify.interpreter import (  # noqa: F401
    access,
    addresses,
    allocation,
    amdgcn,
    blocks,
    calls,
    floats,
    integers,
    intrinsics,
    strings,
    sums,
    vectors,
)
from harness.verify.interpreter.entry import interpret
from harness.verify.interpreter.state import State

__all__ = ["State", "interpret"]

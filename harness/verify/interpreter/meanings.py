"""The meanings that the LangRef and the C library give. A platform adds its own."""

from harness.verify.interpreter import (
    access,
    addresses,
    allocation,
    blocks,
    calls,
    exceptions,
    floats,
    integers,
    intrinsics,
    strings,
    sums,
    vectors,
)
from harness.verify.interpreter.state import Table

_MODULES = (access, addresses, allocation, blocks, calls, floats, integers, intrinsics)
LANGREF = Table.of(*(module.TABLE for module in (*_MODULES, exceptions, strings, sums, vectors)))

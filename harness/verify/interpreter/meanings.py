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
    masked,
    predication,
    rearranging,
    strings,
    sums,
    updates,
    vectors,
)
from harness.verify.interpreter.state import Table

_MODULES = (access, addresses, allocation, blocks, calls, floats, integers, intrinsics)
_MORE = (exceptions, masked, predication, rearranging, strings, sums, updates, vectors)
LANGREF = Table.of(*(module.TABLE for module in (*_MODULES, *_MORE)))

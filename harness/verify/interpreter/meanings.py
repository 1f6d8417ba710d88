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
    predication,
    rearranging,
    strings,
    sums,
    vectors,
)
from harness.verify.interpreter.state import Table

_MODULES = (access, addresses, allocation, blocks, calls, floats, integers, intrinsics)
_MORE = (exceptions, predication, rearranging, strings, sums, vectors)
LANGREF = Table.of(*(module.TABLE for module in (*_MODULES, *_MORE)))

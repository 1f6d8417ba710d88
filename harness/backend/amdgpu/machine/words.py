"""The types of what fills whole registers."""

from harness.ir import types
from harness.ir.types import F16, I32, I64, Type

V2F16 = types.vector(F16, 2)


def word_count(type_: Type) -> int:
    return (type_.bits + 31) // 32


def words_type(count: int) -> Type:
    return {1: I32, 2: I64}.get(count) or types.vector(I32, count)

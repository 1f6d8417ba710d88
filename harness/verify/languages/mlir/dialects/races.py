"""Finds a store that two iterations of a parallel loop make to one address.

Running the iterations backwards shows most other races, but not a shared sum or scratch buffer.
"""

from __future__ import annotations

from harness.verify.languages.mlir.builder import Builder
from harness.verify.languages.mlir.emitter import Line
from harness.verify.languages.mlir.types import POINTER, Operand, Scalar, integer

_TIME = integer(64)  # it counts the iterations of all the parallel loops of a function


def _variable(b: Builder, type_: Scalar) -> str:
    name = b.name()
    texts = f"{name} = alloca {type_}", f"store {type_} zeroinitializer, ptr {name}"
    b.setup[:0] = (Line(text, b.origin) for text in texts)
    return name


def tick(b: Builder) -> Operand:
    if not b.reading.is_reversed:
        return 0
    b.clock = b.clock or _variable(b, _TIME)
    now = b.emit(f"add {_TIME} {b.emit(f'load {_TIME}, ptr {b.clock}')}, 1")
    b.effect(f"store {_TIME} {now}, ptr {b.clock}")
    return now


def watch(b: Builder, address: Operand, is_on: Operand) -> None:
    """Compares the address with the first that this store had in each loop around it."""
    for start, now in b.iterations if b.reading.is_reversed else ():
        when, where = _variable(b, _TIME), _variable(b, POINTER)
        then, first = b.emit(f"load {_TIME}, ptr {when}"), b.emit(f"load ptr, ptr {where}")
        is_known = b.emit(f"icmp ugt {_TIME} {then}, {start}")
        is_other = b.all_of(is_on, is_known, b.emit(f"icmp ne {_TIME} {then}, {now}"))
        is_apart = b.emit(f"icmp ne ptr {first}, {address}")
        b.require(b.implies(is_other, is_apart), "races with another iteration")
        since = b.select(is_known, _TIME, then, b.select(is_on, _TIME, now, 0))
        b.effect(f"store {_TIME} {since}, ptr {when}")
        b.effect(f"store ptr {b.select(is_known, POINTER, first, address)}, ptr {where}")

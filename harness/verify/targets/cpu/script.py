"""Orders for the driver, for many inputs at once, and the room for its answers."""

from __future__ import annotations

import signal
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from harness.ir.layout import align_up
from harness.verify.model.arrays import WORD, Bits, Numbers, ones
from harness.verify.targets.cpu import memory_map
from harness.verify.targets.cpu.machine import Machine
from harness.verify.targets.cpu.memory_map import ANSWERS, NOISE, ORDERS, PAGE, STATE
from harness.verify.verdicts import NotChecked, Reason

MOST_HANGS = 2  # in one script; the inputs after those are not run
OUT_OF_TIME = signal.SIGVTALRM
PATIENCE = 1  # seconds of the processor's time, which a busy machine does not use up
_TIMED_TOGETHER = 16  # inputs
_FIXED_AND_PRIVATE = 0x32  # and anonymous

Operand = Bits | Numbers | int


class Order(IntEnum):
    """After a signal or an unexpected exit, the driver goes on at the next of the first two."""

    END = 0
    MARK = 1  # where to note a signal
    SYSTEM = 2  # a call's number and arguments
    COPY = 3  # to, from, size; and the addresses of words that are added to the first two
    CHECK = 4  # start, model, size, where to report
    BLEND = 5  # new state, mask, size
    RUN = 6  # the expected exit, where to record the state, its size


class Room(NamedTuple):
    """A row of bytes for each of some inputs. The next script takes them over."""

    addresses: Numbers
    rows: NDArray[np.uint8]

    @property
    def words(self) -> Bits:
        return self.rows.view(WORD)


class Status(NamedTuple):
    """For each input."""

    signal: Bits
    address: Bits  # that the signal is about
    pc: Bits
    stray: Bits  # an odd address in a word that `CHECK` has found changed, or 0


class Script:
    """The orders for one input are carried out together, in the order in which they were added."""

    def __init__(self, machine: Machine, shared: NDArray[np.uint8], turns: Numbers) -> None:
        """`turns` says when each input runs. Two more inputs stand for before and after all."""
        self.machine, self._shared = machine, shared
        self.before, self.after = np.array([[len(turns)], [len(turns) + 1]])
        self._turns = np.append(turns, [-1, len(turns)])
        self._orders: list[tuple[Order, Numbers, tuple[Operand, ...]]] = []
        self._free = {ORDERS: memory_map.FREE_ORDERS, ANSWERS: memory_map.FREE_ANSWERS}
        self._status = self.room(len(self._turns), 8 * len(Status._fields))
        self.status = Status(*self._status.words.T)
        self.mark(self.before)
        self.mark(self.after)

    def give(self, rows: NDArray[Any]) -> Numbers:
        """The address of each row."""
        room = self._take(ORDERS, len(rows), rows.nbytes // max(len(rows), 1))
        room.rows[:] = np.ascontiguousarray(rows).view(np.uint8).reshape(room.rows.shape)
        return room.addresses

    def give_words(self, *words: int) -> int:
        """A structure for a system call."""
        return int(self.give(np.array([words], f"<u{self.machine.architecture.word}"))[0])

    def room(self, count: int, size: int) -> Room:
        room = self._take(ANSWERS, count, size)
        room.rows[:] = 0
        return room

    def mark(self, inputs: Numbers) -> None:
        self._add(Order.MARK, inputs, self._status.addresses[inputs])

    def system(self, inputs: Numbers, number: int, *arguments: Operand) -> None:
        self._add(Order.SYSTEM, inputs, number, *arguments)

    def copy(
        self,
        inputs: Numbers,
        to: Operand,
        source: Operand,
        size: Operand,
        to_base: Operand = 0,
        source_base: Operand = 0,
    ) -> None:
        self._add(Order.COPY, inputs, to, source, size, to_base, source_base)

    def read(self, inputs: Numbers, source: Operand, size: int, base: Operand = 0) -> Room:
        room = self.room(len(inputs), align_up(size, 8))
        self.copy(inputs, room.addresses, source, size, source_base=base)
        return room

    def garble(self, inputs: Numbers, start: int, size: int, base: Operand = 0) -> None:
        """Each byte becomes that of the page of noise."""
        for at in range(start, start + size, PAGE):
            self.copy(inputs, at, NOISE + at % PAGE, min(start + size - at, PAGE), base)

    def garble_once(self, span: range) -> None:
        """Fills the span with noise, before any input runs."""
        starts = np.arange(span.start, span.stop, PAGE)
        sizes = np.minimum(span.stop - starts, PAGE)
        self.copy(self.before.repeat(len(starts)), starts, NOISE + span.start % PAGE, sizes)

    def check(self, inputs: Numbers, start: Operand, model: Operand, size: Operand) -> None:
        report = self._status.addresses[inputs] + 8 * Status._fields.index("stray")
        self._add(Order.CHECK, inputs, start, model, size, report)

    def map(self, inputs: Numbers, start: Operand, size: int, protection: Operand = 3) -> None:
        number = self.machine.architecture.calls.mmap
        self.system(inputs, number, start, size, protection, _FIXED_AND_PRIVATE, -1, 0)

    def unmap(self, inputs: Numbers, start: Operand, size: int) -> None:
        self.system(inputs, self.machine.architecture.calls.munmap, start, size)

    def protect(self, inputs: Numbers, start: Operand, size: int, protection: int) -> None:
        self.system(inputs, self.machine.architecture.calls.mprotect, start, size, protection)

    def start(self, inputs: Numbers, states: Bits) -> None:
        """The first order for these inputs that may fail."""
        timed = inputs[self._turns[inputs] % _TIMED_TOGETHER == 0]
        self._set_timer(timed, PATIENCE)
        self.copy(inputs, STATE, self.give(states), self.machine.file.size)

    def blend(self, inputs: Numbers, states: Bits, mask: Bits) -> None:
        size = self.machine.file.size
        self._add(Order.BLEND, inputs, self.give(states), self.give(mask[None])[0], size)

    def run(self, inputs: Numbers, exit_: Operand) -> Room:
        """Gives the states with which they come to a stub, or zeros."""
        record = self.room(len(inputs), self.machine.file.size)
        self._add(Order.RUN, inputs, exit_, record.addresses, self.machine.file.size)
        return record

    def finish(self) -> None:
        self._set_timer(self.after, 0)
        self._add(Order.END, self.after)
        turns = self._turns[np.concatenate([inputs for _, inputs, _ in self._orders])]
        room = self._take(ORDERS, len(turns), 64)
        places, done = np.empty(len(turns), int), 0
        places[np.argsort(turns, kind="stable")] = np.arange(len(turns))
        table = np.zeros((8, len(turns)), WORD)
        for order, inputs, operands in self._orders:
            for row, operand in zip(table, (order, *operands)):
                is_number = isinstance(operand, int)
                row[done : done + len(inputs)] = operand & ones(64) if is_number else operand
            done += len(inputs)
        room.words[places] = table.T
        self._shared[memory_map.SCRIPT - ORDERS.start :][:8].view(WORD)[0] = room.addresses[0]

    def _set_timer(self, inputs: Numbers, seconds: int) -> None:
        times = self.give_words(seconds, 0, seconds, 0)
        self.system(inputs, self.machine.architecture.calls.setitimer, signal.ITIMER_VIRTUAL, times)

    def _add(self, order: Order, inputs: Numbers, *operands: Operand) -> None:
        if len(inputs):
            self._orders.append((order, inputs, operands))

    def _take(self, area: range, count: int, size: int) -> Room:
        start = self._free[area]
        self._free[area] = align_up(start + count * size, 64)
        if self._free[area] > area.stop:
            cause = f"its runs take more than our budget of {len(area) >> 20} MB"
            raise NotChecked(cause, reason=Reason.TOO_LARGE)
        rows = self._shared[start - ORDERS.start :][: count * size].reshape(count, size)
        return Room(start + size * np.arange(count), rows)

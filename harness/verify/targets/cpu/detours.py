"""What it means when the code does not come to the stub at which it is expected."""

from __future__ import annotations

import re
import signal
from collections.abc import Iterator

from harness.verify.interpreter import library
from harness.verify.model.arrays import Bits, Mask
from harness.verify.targets.cpu.program import Program
from harness.verify.targets.cpu.run import Stop
from harness.verify.targets.cpu.script import OUT_OF_TIME, PATIENCE, Status
from harness.verify.verdicts import Reason, Why

QEMUS_FAULT = Why(Reason.UNMODELLED, "QEMU faults on elements that are masked off")
_NOT_RUN = Why(Reason.NO_EVIDENCE, "it hangs on some inputs, so others were not run")
_OF_A_RUNTIME = re.compile(r"_|\W|mcount|fe[gs]et|l?l(rint|round)|fma|powi")


def outcomes(
    program: Program, stop: Stop, exits: Bits, status: Status, inputs: Mask
) -> Iterator[tuple[Mask, str | Why]]:
    """For each group of inputs that went the same way, the fault or why we cannot tell."""
    count = len(inputs)
    while inputs.any():
        first = int(inputs.argmax())
        exit_, number, address, pc = (int(each[first]) for each in (exits, *status[:3]))
        alike = inputs & (exits == exit_) & (status.signal[:count] == number)
        if number in (signal.SIGILL, signal.SIGTRAP):
            alike &= status.pc[:count] == pc
        if exit_:
            yield alike, _other_exit(program, stop, exit_)
        elif not number:
            yield alike, _NOT_RUN
        elif outcome := _signalled(program, stop, number, address, pc):
            yield alike, outcome
        inputs = inputs & ~alike


def _other_exit(program: Program, stop: Stop, exit_: int) -> str | Why:
    name = program.stubs.get(exit_, "")
    if exit_ == program.back:
        assert stop.event
        return f"'{stop.event.text}' does not happen"
    is_of_a_runtime = (
        _OF_A_RUNTIME.match(name) or library.is_of_c(name) or f'"{name}"' in program.module.text
    )
    is_in_the_ir = program.module.spelling(name) and not library.is_of_c(name)
    if is_of_a_runtime and not is_in_the_ir:
        return Why(Reason.UNMODELLED, f"cannot model the run-time helper {name}")
    instead = f"in place of '{stop.event.text}'" if stop.event else "where the IR returns"
    return f"it calls {name or hex(exit_)} {instead}"


def _signalled(
    program: Program, stop: Stop, number: int, address: int, pc: int
) -> str | Why | None:
    """None for the trap that the source has."""
    row, statement = program.machine.architecture, program.lines.at(pc)
    if number == OUT_OF_TIME:
        return f"it does not end: it is still running after {PATIENCE} s"
    if number in (signal.SIGILL, signal.SIGTRAP) and statement:
        if re.match(row.trap, statement):
            return f"it traps at '{statement}'" if stop.convention else None
        if not row.has_all(program.machine.features):
            return Why(Reason.UNMODELLED, "QEMU cannot run '{}'", statement)
        return f"'{statement}' is illegal in the state that it finds"
    if number == signal.SIGSEGV and re.match(row.overreads, statement):
        return QEMUS_FAULT
    if statement:
        what = (
            "divides by zero or overflows" if number == signal.SIGFPE else f"faults at {address:#x}"
        )
        return (
            f"'{statement}' {what}"
            if address or number == signal.SIGFPE
            else f"'{statement}' faults"
        )
    if pc not in program.machine.image:
        return f"it jumps to {pc:#x}, where there is no code"
    return "it crashes in a callee, or gives one memory that it cannot have"

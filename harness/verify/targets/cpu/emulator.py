"""A process of QEMU with the driver in it. It runs one script after another."""

from __future__ import annotations

import mmap
import os
import resource
import signal
import socket
import subprocess
import weakref
from tempfile import NamedTemporaryFile, TemporaryFile

import numpy as np

from harness.files import decode
from harness.runner import lifetime
from harness.runner.launcher import DEFAULT_TIMEOUT
from harness.verify.model.arrays import Numbers
from harness.verify.targets.cpu import memory_map
from harness.verify.targets.cpu.elf import Elf
from harness.verify.targets.cpu.machine import Machine
from harness.verify.targets.cpu.memory_map import ANSWERS, NOISE_PAGE, ORDERS, PAGE
from harness.verify.targets.cpu.script import OUT_OF_TIME, Script
from harness.verify.verdicts import NotChecked

_SIGNALS = (
    signal.SIGSEGV,
    signal.SIGBUS,
    signal.SIGILL,
    signal.SIGTRAP,
    signal.SIGFPE,
    OUT_OF_TIME,
)
_HANDLER_FLAGS = 0x4800_0004  # it gets the context, has its own stack, and does not block
_HAS_RESTORER = 0x400_0000  # x86 insists on one, though the handler never returns
# All addresses are moved by this, so that the lowest can be mapped and QEMU's own are out of reach.
_GUEST_BASE = 1 << 40
_MOST_MEMORY = 8 << 30  # of addresses, of which a machine of 32 bits takes half


class Stopped(Exception):
    """The process has ended, or does not answer."""


class Emulator:
    def __init__(self, qemu: str, machine: Machine, program: Elf) -> None:
        self.machine, self._owner = machine, os.getpid()
        with (
            open(os.memfd_create("harness"), "r+b") as areas,
            NamedTemporaryFile(dir=lifetime.scratch()) as file,
        ):
            areas.truncate(len(ORDERS) + len(ANSWERS))
            self._shared = np.frombuffer(mmap.mmap(areas.fileno(), 0), np.uint8)
            self._shared[: 2 * PAGE] = np.tile(NOISE_PAGE, 2)
            file.write(program.data)
            file.flush()
            os.chmod(file.name, 0o700)
            processors = machine.architecture.processors(machine.features)
            complaints = []
            for processor in processors:
                words = [qemu, "-B", hex(_GUEST_BASE), "-cpu", processor, file.name]
                if not (complaint := self._start(words, areas.fileno())):
                    break
                complaints.append(complaint)
            else:
                raise NotChecked(f"cannot start {os.path.basename(qemu)}: {complaints[0]}")
        leave = program.symbols["harness.leave"].value
        self._shared[memory_map.LEAVE - ORDERS.start :][:8].view(np.uint64)[0] = leave
        self._set_up(program.symbols["harness.signalled"].value)

    @property
    def is_usable(self) -> bool:
        return self._owner == os.getpid() and self._process.poll() is None

    def script(self, turns: Numbers) -> Script:
        return Script(self.machine, self._shared, turns)

    def carry_out(self, script: Script) -> None:
        script.finish()
        if not self._answers(b"\0"):
            raise Stopped

    def _start(self, words: list[str], areas: int) -> str:
        """Gives its complaint, if it does not."""
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(DEFAULT_TIMEOUT)
        with theirs, TemporaryFile() as errors:
            # Without an environment, since QEMU takes options from there.
            self._process = process = subprocess.Popen(
                words,
                stdin=areas,
                stdout=theirs.fileno(),
                stderr=errors,
                env={},
                cwd=lifetime.scratch(),
            )
            self._end = weakref.finalize(self, _end, process, self._socket, self._owner)
            theirs.close()
            if self._answers(b""):
                for limit, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_AS, _MOST_MEMORY)):
                    hard = resource.prlimit(process.pid, limit)[1]
                    resource.prlimit(
                        process.pid, limit, (most if hard < 0 else min(most, hard), hard)
                    )
                return ""
            errors.seek(0)
            return decode(errors.read()).strip().partition("\n")[0] or "it ends at once"

    def _answers(self, message: bytes) -> bool:
        try:
            self._socket.sendall(message)
            answer = self._socket.recv(1)
        except OSError:
            answer = b""
        if not answer:
            self._end()
        return bool(answer)

    def _set_up(self, handler: int) -> None:
        script, calls = self.script(np.arange(0)), self.machine.architecture.calls
        flags = _HANDLER_FLAGS | _HAS_RESTORER * bool(self.machine.architecture.return_slot)
        action, first = script.give_words(handler, flags, 0, 0, 0), script.before
        stack = script.give_words(
            memory_map.SIGNAL_STACK, 0, memory_map.PROBED - memory_map.SIGNAL_STACK
        )
        script.system(first, calls.sigaltstack, stack)
        for number in _SIGNALS:
            script.system(first, calls.sigaction, number, action, 0, 8)
        script.map(first, self.machine.stack.span.start, len(self.machine.stack.span))
        try:
            self.carry_out(script)
        except Stopped:
            raise NotChecked("QEMU cannot give the code a stack on this machine") from None


def _end(process: subprocess.Popen[bytes], connection: socket.socket, owner: int) -> None:
    connection.close()
    if os.getpid() == owner:
        process.kill()
        process.wait()

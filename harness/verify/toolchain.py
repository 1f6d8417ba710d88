"""Finds the programs with which the judge reads, assembles, links and runs a compiler's output."""

from __future__ import annotations

import os
import re
import shutil
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from harness.files import decode
from harness.runner.calls import CompilerCall
from harness.runner.command import MLIR_TOOLS
from harness.runner.launcher import DEFAULT_TIMEOUT, Launcher
from harness.runner.tools import is_ours
from harness.verify.verdicts import NotChecked, Reason

ASSEMBLER, LINKER = "llvm-mc", "ld.lld"
EMULATORS = tuple(f"qemu-{name}" for name in ("x86_64", "aarch64", "riscv64", "riscv32"))
PROGRAMS = (ASSEMBLER, LINKER, *EMULATORS)
OWN_LLVM = 22  # llvmlite's. An older assembler may lack instructions that the compiler prints
_SUFFIXES = [*(f"-{number}" for number in range(OWN_LLVM + 10, OWN_LLVM - 1, -1)), ""]
_PACKAGES = {ASSEMBLER: f"llvm-{OWN_LLVM}", LINKER: f"lld-{OWN_LLVM}"}


class Printer(NamedTuple):
    """A tool for MLIR, without the options that would have it run a pass."""

    words: tuple[str, ...]
    cwd: str | None = None
    environment: tuple[tuple[str, str], ...] = ()
    installed: str = ""  # MLIR's own tool, if there is one, and it is not the one under test

    @staticmethod
    def of(call: CompilerCall) -> Printer:
        words = tuple(takewhile(lambda word: not re.match(r"--?\w[-\w]|-p$", word), call.program))
        cwd = call.launcher.cwd if os.path.isdir(call.launcher.cwd or "") else None
        environment = call.launcher.environment or os.environ
        own, installed = (
            shutil.which(name, path=environment.get("PATH")) or ""
            for name in (call.program[0], f"mlir-opt-{OWN_LLVM}")
        )
        if call.command.program != "mlir-opt" or Path(own).resolve() == Path(installed).resolve():
            installed = ""
        return Printer(words, cwd, tuple(environment.items()), installed)


@dataclass(frozen=True)
class Toolchain:
    path: str = ""  # as the test has PATH
    llc: str = ""  # the suite's, if it is a build of LLVM's
    named: tuple[tuple[str, str], ...] = ()  # in the settings
    printer: Printer | None = None

    @staticmethod
    def of(call: CompilerCall) -> Toolchain:
        if call.command.program != "llc":
            return Toolchain(
                printer=Printer.of(call) if call.command.program in MLIR_TOOLS else None
            )
        path = (call.launcher.environment or os.environ).get("PATH", "")
        if is_ours(call.program):
            return Toolchain(path, "", tuple(call.named_tools.items()))
        compiler = Path(shutil.which(call.program[0], path=path) or call.program[0]).resolve()
        is_llvms = re.fullmatch(r"llc(-[\d.]+)?(\.exe)?", compiler.name)
        return Toolchain(path, str(compiler) if is_llvms else "", tuple(call.named_tools.items()))

    def find(self, name: str) -> str:
        """The one in the settings, or beside the compiler, or on PATH. Empty if there is none."""
        if named := dict(self.named).get(name):
            return shutil.which(named, path=self.path) or ""
        folder, compiler = os.path.split(self.llc)
        beside = self.llc and shutil.which(os.path.join(folder, name + compiler[len("llc") :]))
        return beside or _on_path(name, self.path)

    def require(self, name: str) -> str:
        if found := self.find(name):
            return found
        advice = (
            f"install it (Debian: {_PACKAGES.get(name, 'qemu-user')}), or name it in the settings"
        )
        if named := dict(self.named).get(name):
            advice = f"the settings name {named}, which is no program"
        raise NotChecked(f"cannot run the code without {name}; {advice}", reason=Reason.FOREIGN)

    @property
    def other_llc(self) -> str:
        """The suite's, if it is of another release, whose calling conventions may differ."""
        return self.llc if self.llc and _llvm_version(self.llc) not in (0, OWN_LLVM) else ""

    @property
    def identity(self) -> list[tuple[str, int, int]]:
        """For the keys of the cache."""
        programs = [*map(self.find, PROGRAMS), self.other_llc] if self.path else []
        programs += [self.printer.installed] if self.printer else []
        stats = ((program, os.stat(program)) for program in programs if program)
        return [(program, stat.st_size, stat.st_mtime_ns) for program, stat in stats]


@cache
def _on_path(name: str, path: str) -> str:
    for suffix in ("", "-static") if name in EMULATORS else _SUFFIXES:
        program = shutil.which(name + suffix, path=path)
        if program and (suffix or name != ASSEMBLER or _llvm_version(program) >= OWN_LLVM):
            return program
    return ""


@cache
def _llvm_version(program: str) -> int:
    said = decode(Launcher(timeout=DEFAULT_TIMEOUT).run([program, "--version"], b"").stdout)
    return int("".join(re.findall(r"LLVM version (\d+)", said)[:1]) or 0)

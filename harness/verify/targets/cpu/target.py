"""Assembly for x86-64, AArch64 and RISC-V, as a target of the judge."""

from __future__ import annotations

import re
import sys
from contextlib import suppress
from functools import cached_property, lru_cache

from harness.dialects import DIALECTS
from harness.ir.source import Source
from harness.ir.symbols import Symbols
from harness.ir.tokens import unquote
from harness.runner.command import Command
from harness.verify.judge import Judge
from harness.verify.langref import scalable
from harness.verify.langref.environment import Environment, architecture, environments
from harness.verify.langref.modules import missing
from harness.verify.targets.cpu import limits
from harness.verify.targets.cpu.architectures import ARCHITECTURES
from harness.verify.targets.cpu.architectures.row import Architecture, Features
from harness.verify.targets.cpu.assembling import symbol_of
from harness.verify.targets.cpu.calling import STACK_ALIGNMENT
from harness.verify.targets.cpu.check import CpuCode
from harness.verify.targets.cpu.data import CpuData
from harness.verify.targets.cpu.frames import Moved
from harness.verify.targets.cpu.listing import Listing
from harness.verify.targets.cpu.machine import Machine, Subtarget
from harness.verify.targets.cpu.program import Program
from harness.verify.toolchain import Toolchain
from harness.verify.verdicts import Judgement, NotChecked, Reason, Verdict, worst

_OTHER_FORMATS = {
    "Mach-O": re.compile(r"-(darwin|macos|ios|tvos|watchos|xros|driverkit|macho|apple-none)"),
    "COFF": re.compile(r"-(win32|windows|mingw|cygwin|uefi|coff)"),
}
_NAMED_FEATURES = re.compile(r'"(?:target-features|use-soft-float)"="[^"]*"')
_DIRECTIVES = re.compile(r"^\s*\.(?:attribute|option\s+arch).*", re.MULTILINE)


class CpuTarget:
    def takes(self, command: Command, module: Symbols) -> bool:
        return command.program == "llc" and architecture(command, module) in ARCHITECTURES

    def units(self, module: Symbols, output: Source, command: Command) -> list[Compiled]:
        whole = _output(module, output, command)
        return [Compiled(whole, name) for name in module.functions]


class Output:
    """Of one module. It is linked when a function first needs it, for each length of vectors."""

    def __init__(self, module: Symbols, text: str, command: Command) -> None:
        self.module, self.command, self.listing = module, command, Listing(text)
        self.row: Architecture = ARCHITECTURES[architecture(command, module)]
        self.directives = directives = "\n".join(_DIRECTIVES.findall(text))
        self.features = " ".join(
            [
                *command.words,
                module.triple,
                *sorted(set(_NAMED_FEATURES.findall(module.text))),
                directives,
            ]
        )
        self._built: dict[tuple[int, bool, Toolchain], tuple[Program, CpuData] | NotChecked] = {}

    @cached_property
    def bodies(self) -> dict[str, str]:
        found: dict[str, list[str]] = {}
        for number, name in DIALECTS["asm"].owners(self.listing.text).items():
            found.setdefault(name, []).append(self.listing.lines[number - 1])
        return {name: "\n".join(lines) for name, lines in found.items()}

    def built(self, bits: int, is_second: bool, tools: Toolchain) -> tuple[Program, CpuData]:
        if (key := (bits, is_second, tools)) not in self._built:
            features = Features(self.features, bits // 8, is_second)
            models = self.command.option("relocation-model"), self.command.option("code-model")
            machine = Machine(
                self.row, self._subtarget(), features, "pic" in models or "large" in models
            )
            sources = environments(scalable.at_length(self.module, machine.vscale), self.command)
            try:
                program = Program(self.listing, machine, sources, tools)
                self._built[key] = program, CpuData(program, sources[0])
            except NotChecked as obstacle:
                self._built[key] = obstacle
        if isinstance(found := self._built[key], NotChecked):
            raise found
        return found

    def _subtarget(self) -> Subtarget:
        command, name = self.command, self.row.names[0]
        rest = self.module.triple.partition("-")[2]
        for format_, pattern in _OTHER_FORMATS.items():
            if pattern.search(f"-{rest}") and not rest.endswith("-elf"):
                raise NotChecked(f"cannot run code in the format {format_}", reason=Reason.FOREIGN)
        if self.module.layout.pointer_bits(0) != self.row.word_bits:
            cause = f"cannot emulate the triple {self.module.triple}"
            raise NotChecked(cause, reason=Reason.FOREIGN)
        if feature := re.search(self.row.misread, self.features):
            raise NotChecked(f"QEMU cannot run the instructions of {feature[1]}")
        if sys.platform != "linux":
            raise NotChecked("QEMU runs such code only on Linux", reason=Reason.FOREIGN)
        features = ",".join(command.values("mattr")).split(",")
        abi = command.option("target-abi") or "".join(
            re.findall(r'!"target-abi", !"(\w+)"', self.module.text)
        )
        return Subtarget(
            f"{name}-{rest or 'unknown'}",
            command.option("mcpu") or "",
            ",".join(each if each[0] in "+-" else f"+{each}" for each in features if each),
            abi,
        )


@lru_cache(maxsize=2)
def _output(module: Symbols, output: Source, command: Command) -> Output:
    return Output(module, output.text, command)


class Compiled:
    def __init__(self, output: Output, spelling: str) -> None:
        self.name, self._spelling, self._output = unquote(spelling), spelling, output
        self._source = Environment(output.module.functions[spelling], output.command, output.module)

    def verdict(self, judge: Judge) -> Judgement:
        output, found = self._output, []
        if self.name.lstrip("\1") not in output.listing.text and not self.name.isdigit():
            return missing(self._source)
        for number, bits in enumerate(self._lengths()):
            program, data = output.built(bits, bool(number), judge.toolchain)
            limits.refuse(self._source)
            found.append(self._in(program, data, judge))
            if found[-1].verdict is Verdict.DIFFERS:
                break
        return worst(found)

    def excerpts(self) -> list[str]:
        return [""]  # what it does depends on all that it is linked with

    @property
    def _code(self) -> str:
        return self._output.bodies.get(self.name) or self._output.listing.text

    def _lengths(self) -> list[int]:
        """Of vectors, in bits: the least that it may have and, if that matters, a longer one."""
        output, row, function = self._output, self._output.row, self._source.function
        said = [*output.command.words, output.directives.partition(".option")[0]]
        allowed = row.lengths(" ".join([*said, function.attributes.get("target-features", "")]))
        if not row.vscale_bits:
            return [allowed.start]
        stated = scalable.vscale_range(function)
        least = max(allowed.start // row.vscale_bits, stated.start)
        most = min((allowed.stop - 1) // row.vscale_bits, stated.stop - 1)
        if least > most:
            raise NotChecked("QEMU has no vectors of the length that it asks for")
        matters = re.search(row.scalable, self._code) or scalable.is_used_by(
            output.module, [function.name]
        )
        return [
            n * row.vscale_bits
            for n in scalable.two_of(range(least, most + 1))[: 2 if matters else 1]
        ]

    def _in(self, program: Program, data: CpuData, judge: Judge) -> Judgement:
        if message := program.own.complaints.get(self.name):
            raise NotChecked(f"cannot assemble it: {message}")
        symbols = program.own.file.symbols
        symbol = symbols.get(symbol_of(program.module, self._spelling))
        if not (symbol and symbol.section):
            if self.name.isdigit() or any(name.startswith(f"{self.name}@") for name in symbols):
                raise NotChecked("cannot find its code in the output", reason=Reason.UNSEEN)
            return missing(self._source)
        found = list(data.faults_for(self._spelling))
        source = scalable.environment_at(self._source, program.machine.vscale)
        # One start of the stack may have an object's alignment by luck, but not both.
        needs_more = any(
            inst.op == "alloca" and inst.align > STACK_ALIGNMENT for inst in source.function
        )
        for shift in (0, STACK_ALIGNMENT) if needs_more else (0,):
            if all(each.verdict is not Verdict.DIFFERS for each in found):
                found.insert(0, _judged(CpuCode(program, source, self._code, shift), judge))
        return worst(found)


def _judged(case: CpuCode, judge: Judge) -> Judgement:
    while True:  # each object moves once
        with suppress(Moved):
            return judge.case(case)

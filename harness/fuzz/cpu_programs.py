"""Seeded random functions for a CPU: wider vectors, more arguments, calls, and a stack."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random

from harness.fuzz.programs import BITS, FLOATS, INTEGERS, Program, Shape, spelled

# The features that QEMU runs, by the architecture of a triple.
_RISCV = ("", "+m", "+m,+f,+c", "+m,+d,+zfh", "+m,+d,+zba,+zbb,+zbs", "+m,+v", "+m,+v,+zvfh,+zbb")
FEATURES = {
    "x86_64": ("", "+sse4.2,+popcnt", "+avx", "+avx2,+fma,+f16c,+bmi,+bmi2,+lzcnt,+movbe"),
    "aarch64": ("", "+fullfp16,+dotprod", "+sve", "+sve2"),
    "riscv64": _RISCV,
    "riscv32": _RISCV,
}
_OF_ONE = ("ctpop", "bitreverse", "ctlz", "cttz")
_OF_TWO = ("sadd.sat", "uadd.sat", "ssub.sat", "usub.sat")
_EXTENDED = ("", "zeroext", "signext")


def options_for(triple: str, chance: Random) -> list[str]:
    features = chance.choice(FEATURES[triple.partition("-")[0]])
    level = chance.choice(["-O0", "-O2", "-O2", "-O3"])
    return [f"-mtriple={triple}", level, *[f"-mattr={features}"] * bool(features)]


class CpuProgram(Program):
    ATTRIBUTES, VOLATILITIES, LANES = ("",), ("",), (1, 1, 1, 1, 2, 3, 4, 4, 8, 16)
    REGISTERS = 64

    def __init__(self, seed: int, name: str, cpu: str) -> None:
        super().__init__(seed, name, cpu)
        self.convention = self.random.choice(["", "", "", "fastcc"])
        self._declarations: list[str] = []

    def text(self) -> str:
        return super().text() + "".join(self._declarations)

    def steps(self) -> list[Callable[[], None]]:
        return [*super().steps(), self.divide, self.count, self.call_out]

    def argument(self, text: str, attributes: Sequence[str] = ("",)) -> str:
        self.arguments.append(f"{text} {self.random.choice(attributes)} %a{len(self.arguments)}")
        return self.arguments[-1].split()[-1]

    def target_specific(self, type_: Shape, first: str) -> None:
        self.call("sqrt", type_, first)

    def memory(self) -> None:
        type_ = self.type()
        if self.random.random() < 0.4:
            self.load(type_)
        else:
            self.store(type_, self.operand(type_, 0.1))

    def address(self, type_: Shape, spaces: Sequence[str]) -> str:
        return super().address(type_, ["ptr"])

    def index(self) -> str:
        return self.typed(("i8", 1), 0)

    def divide(self) -> None:
        type_, op = self.type(INTEGERS), self.random.choice(["sdiv", "udiv", "srem", "urem"])
        self.define(type_, f"{op} {self.typed(type_, 0.05)}, {self.operand(type_, 0.7)}")

    def count(self) -> None:
        type_, name = self.type(INTEGERS), self.random.choice([*_OF_ONE, *_OF_TWO, "fshl", "fshr"])
        count = 1 if name in _OF_ONE else 2 if name in _OF_TWO else 3
        operands = [self.typed(type_, 0.3 * bool(n)) for n in range(count)]
        self.call(name, type_, *operands, *["i1 false"] * name.endswith("z"))

    def call_out(self) -> None:
        """To a function that is only declared. It may be given an object on the stack."""
        choose, callee = self.random.choice, f"@{self.name}.callee{len(self.lines)}"
        shapes = [self.type() for _ in range(choose([0, 1, 2, 3, 10]))]
        types = [f"{spelled(*each)} {self._extension(each)}" for each in shapes]
        arguments = [f"{type_} {self.operand(each)}" for type_, each in zip(types, shapes)]
        result, kept, slot = self.type(), self.type(FLOATS + INTEGERS[1:]), f"%s{len(self.lines)}"
        if has_slot := self.random.random() < 0.4:
            self.lines.append(f"{slot} = alloca {spelled(*kept)}")
            self.lines.append(f"store {self.typed(kept)}, ptr {slot}")
            types, arguments = [*types, "ptr"], [*arguments, f"ptr {slot}"]
        returned = f"{choose(['', '', 'fastcc'])} {self._extension(result)} {spelled(*result)}"
        self._declarations.append(f"declare {returned} {callee}({', '.join(types)})\n")
        tail = choose(["", "tail"]) * (not has_slot)
        self.define(result, f"{tail} call {returned} {callee}({', '.join(arguments)})")
        if has_slot:
            self.define(kept, f"load {spelled(*kept)}, ptr {slot}")

    def _extension(self, type_: Shape) -> str:
        is_narrow = type_[1] == 1 and type_[0] in INTEGERS and BITS[type_[0]] < 64
        return self.random.choice(_EXTENDED) * is_narrow

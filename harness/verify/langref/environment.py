"""What a RUN line and a function's attributes say about the machine and its arithmetic."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from harness.ir.symbols import Signature, Symbols
from harness.ir.values import Function
from harness.runner.command import Command

# Each is a function attribute and, after `-enable-`, an option.
_FAST_MATH = {
    "no-signed-zeros-fp-math": "nsz",
    "no-nans-fp-math": "nnan",
    "no-infs-fp-math": "ninf",
}


@dataclass(frozen=True)
class Environment:
    function: Function
    command: Command
    module: Symbols

    @property
    def signature(self) -> Signature:
        found = self.module.signature(self.function.name)
        assert found
        return found

    @cached_property
    def fast_math(self) -> frozenset[str]:
        """The flags that every floating-point operation has."""
        flags = {"contract"} if self.command.option("fp-contract") == "fast" else set()
        for name, implied in _FAST_MATH.items():
            by_option = "true" if self.command.switch(f"enable-{name}") else ""
            if self.function.attributes.get(name, by_option) == "true":
                flags.add(implied)
        return frozenset(flags)

    def denormals(self, width: int) -> tuple[str, str]:
        """The mode for results, and that for operands."""
        names = ["denormal-fp-math-f32"] * (width == 32) + ["denormal-fp-math"]
        modes = (self.function.attributes.get(name) or self.command.option(name) for name in names)
        results, _, operands = next(filter(None, modes), "ieee").partition(",")
        return results, operands or results


def architecture(command: Command, module: Symbols) -> str:
    """Empty if neither names one."""
    return command.option("march") or module.triple.partition("-")[0]


def environments(module: Symbols, command: Command) -> list[Environment]:
    return [Environment(function, command, module) for function in module.functions.values()]

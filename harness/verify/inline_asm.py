"""Inline asm is never executed. It observes its inputs, and its output is a hash of them."""

from __future__ import annotations

import re
from dataclasses import dataclass

from harness.ir.tokens import unquote
from harness.ir.types import Type
from harness.ir.values import Inst, Value
from harness.verify.model import scalars
from harness.verify.model.arrays import scramble
from harness.verify.model.behaviour import NotChecked, Seen
from harness.verify.model.choices import Choices, exact_combinations
from harness.verify.model.inputs import Inputs, look_up

_PLACEHOLDER = re.compile(r"\$\{?(\d+|\$)\}?")
_CONSTRAINT = re.compile(r"=&?[vs]|[vsin]|~\{(memory|scc)\}|")


@dataclass(frozen=True)
class InlineAsm:
    template: str
    has_side_effects: bool
    type: Type  # of its output, which is $0
    observed: dict[int, Value]  # the inputs that the template mentions, by their number

    @staticmethod
    def of(call: Inst) -> InlineAsm:
        template, constraints = map(unquote, re.findall(r'"[^"]*"', call.callee))
        outputs, mentioned = constraints.count("="), _PLACEHOLDER.findall(template)
        is_simple = all(map(_CONSTRAINT.fullmatch, constraints.split(",")))
        if not is_simple or outputs > ("0" in mentioned):
            raise NotChecked(f"cannot model '{call.text}'")
        inputs = enumerate(call.operands, outputs)
        observed = {number: value for number, value in inputs if str(number) in mentioned}
        return InlineAsm(template, call.callee.startswith("asm sideeffect"), call.type, observed)

    @property
    def kind(self) -> str:
        return f"asm {self.template}"

    def operands_in(self, printed: str) -> dict[int, str] | None:
        """What the compiler put for each placeholder, if that is this statement's text."""
        pattern, numbers = "", []
        for index, part in enumerate(_PLACEHOLDER.split("".join(self.template.split()))):
            if index % 2 and part != "$":
                pattern += r"([vs]\[\d+:\d+\]|[vs]\d+(?:\.[lh])?|-?\w+)"
                numbers.append(int(part))
            else:
                pattern += re.escape(part)
        found = re.fullmatch(pattern, "".join(printed.split()))
        return dict(zip(numbers, found.groups())) if found else None

    def results(self, inputs: Inputs, observed: list[Seen]) -> list[Choices]:
        key = Choices.exactly(inputs.noise(self.template))
        for seen in observed:
            key, value = exact_combinations(key, seen.value)
            key = key.with_bits(scramble(key.bits, value.bits))
        types = enumerate(scalars.scalar_types(self.type))
        return [key.with_bits(look_up(scalar, scramble(key.bits, n))) for n, scalar in types]

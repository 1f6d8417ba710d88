"""Inline asm is never executed. It observes its inputs, and its outputs are a hash of them."""

from __future__ import annotations

import re
from dataclasses import dataclass

from harness.ir.tokens import unquote
from harness.ir.types import Type
from harness.ir.values import Inst, Value
from harness.verify.model import scalars
from harness.verify.model.arrays import Bits, scramble
from harness.verify.model.choices import Choices, Seen, exact_combinations
from harness.verify.model.inputs import Inputs, look_up
from harness.verify.verdicts import NotChecked

_PLACEHOLDER = re.compile(r"\$\{?(\d+|\$)\}?")
_CONSTRAINT = re.compile(r"(=&?)?([vsa]|\{[^}]+\})|[in]|\d+|~\{[^}]+\}|")
_SCALAR = re.compile(r"\{?(s|vcc|m0)")
_OPERAND = r"([vsa]\[\d+:\d+\]|[vsa]\d+(?:\.[lh])?|-?[\w.]+)"


@dataclass(frozen=True)
class InlineAsm:
    template: str
    has_side_effects: bool
    constraints: list[str]  # of its outputs, then of its inputs
    outputs: list[Type]
    observed: dict[int, Value]  # the inputs whose place is known, by their number
    clobbered: list[str]

    @staticmethod
    def of(call: Inst) -> InlineAsm:
        template, text = map(unquote, re.findall(r'"[^"]*"', call.callee))
        words, mentioned = text.split(","), _PLACEHOLDER.findall(template)
        constraints = [word.lstrip("=&") for word in words if word and word[0] != "~"]
        outputs = list(scalars.members(call.type))
        known = [n for n, word in enumerate(constraints) if str(n) in mentioned or word[0] == "{"]
        is_lost = call.users and not set(known) >= set(range(len(outputs)))
        if is_lost or not all(map(_CONSTRAINT.fullmatch, words)):
            raise NotChecked("cannot model '{}'", call.text)
        known += [n for n, word in enumerate(constraints) if word.isdigit() and int(word) in known]
        observed = {n: value for n, value in enumerate(call.operands, len(outputs)) if n in known}
        clobbered = [word[2:-1] for word in words if word.startswith("~")]
        has_side_effects = call.callee.startswith("asm sideeffect")
        return InlineAsm(template, has_side_effects, constraints, outputs, observed, clobbered)

    @property
    def kind(self) -> str:
        return f"asm {self.template}"

    @property
    def has_scalar_result(self) -> bool:
        return any(map(_SCALAR.match, self.constraints[: len(self.outputs)]))

    def operands_in(self, printed: str) -> dict[int, str] | None:
        """What the compiler put for each operand, if that is this statement's text."""
        pattern, numbers = "", []
        for index, part in enumerate(_PLACEHOLDER.split("".join(self.template.split()))):
            if index % 2 and part != "$":
                pattern += _OPERAND
                numbers.append(int(part))
            else:
                pattern += re.escape(part)
        if not (found := re.fullmatch(pattern, "".join(printed.split()))):
            return None
        places = {n: word[1:-1] for n, word in enumerate(self.constraints) if word[0] == "{"}
        places.update(zip(numbers, found.groups()))
        tied = {
            n: places.get(int(word), "")
            for n, word in enumerate(self.constraints)
            if word.isdigit()
        }
        return tied | places

    def results(self, inputs: Inputs, observed: list[Seen], runs: Bits) -> list[Choices]:
        """One in a scalar register is the same for all lanes, so it is no function of theirs.

        `runs` counts how often this text has run with side effects, which may change its answer.
        """
        noise, found = inputs.noise(self.template), list[Choices]()
        runs = runs * self.has_side_effects
        key = Choices.exactly(scramble(noise, runs))
        for seen in observed:
            key, value = exact_combinations(key, seen.value)
            key = key.with_bits(scramble(key.bits, value.bits))
        for constraint, type_ in zip(self.constraints, self.outputs):
            is_scalar = inputs.is_for_code and _SCALAR.match(constraint)
            own = Choices.exactly(scramble(inputs.uniform(noise), runs)) if is_scalar else key
            for scalar in scalars.scalar_types(type_):
                found.append(own.with_bits(look_up(scalar, scramble(own.bits, len(found)))))
        return found

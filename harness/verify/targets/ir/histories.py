"""Runs a module from its start: its constructors, and then some calls in a row.

That shows whether two modules agree though they keep their internal state in different ways.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.files import encode
from harness.ir import llvm
from harness.ir.source import Source
from harness.ir.symbols import Symbols
from harness.ir.tokens import unquote
from harness.ir.types import VOID
from harness.runner.command import Command
from harness.verify.compare import differences
from harness.verify.compare.refinement import Comparison
from harness.verify.langref.environment import Environment
from harness.verify.langref.vocabulary import is_convention
from harness.verify.model.arrays import Mask
from harness.verify.model.behaviour import Behaviour
from harness.verify.model.inputs import Draw
from harness.verify.model.world import Globals, World
from harness.verify.targets.ir.case import IRCase, Platforms
from harness.verify.targets.ir.pairing import Pairing
from harness.verify.verdicts import Counterexample, Judgement

_DRIVER = '"the program"'
_OBSERVER = "memory(inaccessiblemem: readwrite) nounwind willreturn nocallback nosync nofree"
_PARTNERS, _SHUFFLES, _LONGEST = 8, 3, 6


def sequences(name: str, others: Sequence[str]) -> Iterator[list[str]]:
    """Orders in which to call a function and those that share its state."""
    yield [name] * 4
    for other in others[:_PARTNERS]:
        yield [other, name, other, other, name]
        yield [name, other, name, other]
    shuffler = random.Random(name)
    for _ in range(_SHUFFLES if len(others) > 1 else 0):
        some = shuffler.sample(others, min(len(others), _LONGEST))
        yield [*some, name, *shuffler.sample(some, len(some))]


class History(IRCase):
    draws: Sequence[Draw] = (Draw.CONCRETE,)

    def __init__(
        self,
        sides: Sequence[Environment],
        platform: Platforms,
        plan: Globals,
        compared: Sequence[str] = (),
    ) -> None:
        """The sides are `drivers`. The `compared` variables must end up with the same contents."""
        super().__init__(sides[0], sides[1], platform, plan)
        self._compared, self.pair = compared, None

    def run_output(self, world: World, source: Behaviour, inputs: Mask) -> Comparison:
        comparison = super().run_output(world, source, inputs)
        for name in self._compared if self._last_run else ():
            assert self._last_run
            memories = source.end.memory, self._last_run.heap.memory
            returned = comparison.judged & source.returned
            comparison.note(differences.of_variable(world.place(name), *memories, returned))
        return comparison


def in_context(judgement: Judgement, calls: Sequence[str]) -> Judgement:
    if not isinstance(found := judgement.evidence, Counterexample):
        return judgement
    note = f"from the start of the program, with these calls: @{', @'.join(calls)}"
    return Judgement(replace(found, notes=(*found.notes, note)))


def drivers(
    pairing: Pairing, command: Command, calls: Sequence[str], is_constructed: bool = True
) -> list[Environment]:
    return [
        _driver(module, command, constructors if is_constructed else (), calls)
        for module, constructors in zip(pairing.sides, pairing.constructors)
    ]


def _driver(
    module: Symbols, command: Command, constructors: Sequence[str], calls: Sequence[str]
) -> Environment:
    """A function that makes the calls with its own arguments, and shows each result."""
    parameters, declarations = list[str](), list[str]()
    body = [f"call {_convention(module, name)} void @{name}()" for name in constructors]
    for number, name in enumerate(calls, 1):
        signature, function = module.signature(name), module.functions[name]
        assert signature
        arguments = [
            f'{argument.type.text} %"{unquote(argument.name) or position} of call {number}"'
            for position, argument in enumerate(function.arguments)
        ]
        parameters += arguments
        type_, shown = signature.result.text, f'@"result of call {number}"'
        call = f"call {_convention(module, name)} {type_} @{name}({', '.join(arguments)})"
        if signature.result is VOID:
            body.append(call)
        else:
            body += [f"%r{number} = {call}", f"call void {shown}({type_} %r{number})"]
            declarations.append(f"declare void {shown}({type_}) {_OBSERVER}")
    header = f"define void @{_DRIVER}({', '.join(parameters)}) {{"
    text = "\n".join([module.text, header, *body, "ret void", "}", *declarations])
    whole = Symbols(llvm.load(Source("the program", encode(text))), layout=module.layout)
    return Environment(whole.functions[_DRIVER], command, whole)


def _convention(module: Symbols, name: str) -> str:
    words = module.keywords(name)
    return " ".join(f"{word} {words[word]}" for word in words if is_convention(word))

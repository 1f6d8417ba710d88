"""The verdict on one function of MLIR, under each reading of what the language leaves open."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from harness.runner.command import Command
from harness.verify.judge import Judge, Target
from harness.verify.languages.mlir.builder import Reading
from harness.verify.languages.mlir.modules import Path, Symbol, referred_to
from harness.verify.languages.mlir.translation import ROOT, Translation
from harness.verify.languages.mlir.types import MemRefType, Numeric, type_of
from harness.verify.languages.mlir.wording import Wording
from harness.verify.verdicts import (
    Agreement,
    Basis,
    Judgement,
    NotChecked,
    Reason,
    Verdict,
    not_checked,
    worst,
)

_AS_IR = Command(
    ("opt", "-passes=function")
)  # so that no other module is taken to know the callees
_KNOWS_CALLERS = re.compile(
    r"sccp|remove-dead-values|inline|symbol-dce|duplicate-function|composite"
)


class Side(NamedTuple):
    symbols: Mapping[Path, Symbol]
    lines: Sequence[str]


class Cell:
    def __init__(
        self, name: str, path: Path, sides: tuple[Side, Side], command: Command, target: Target
    ) -> None:
        self.name, self._path, self._target = name, path, target
        self._source, self._output = sides
        self._function, self._options = self._source.symbols[path], " ".join(command.words[1:])

    def excerpts(self) -> list[str]:
        return [""]

    def verdict(self, judge: Judge) -> Judgement | None:
        may_be_fitted = self._function.is_private and _KNOWS_CALLERS.search(self._options)
        try:
            found = self._in_all_readings(
                judge._replace(trials=replace(judge.trials, has_undef=False))
            )
        except NotChecked as obstacle:
            found = Judgement(obstacle.why)
        if not may_be_fitted or found.verdict is Verdict.AGREES:
            return found
        if self._is_called:
            return None
        cause = "it is private, and the pass may know that nothing calls it"
        return not_checked(Reason.UNSEEN, cause) if found.is_mismatch else found

    @property
    def _is_called(self) -> bool:
        others = (each for each in self._source.symbols.values() if each.path != self._path)
        calls = (
            (op, each.path) for each in others for op in each.op.walk() if op.name == "func.call"
        )
        return any(referred_to(op["callee"], user) == self._path for op, user in calls)

    def _in_all_readings(self, judge: Judge) -> Judgement:
        source = Translation(self._source.symbols, self._path, Reading())
        if self._path not in self._output.symbols:
            reason = Reason.UNSEEN if self._function.is_private else Reason.UNEXPLAINED
            raise NotChecked("it is not in the output", reason=reason)
        output = self._translated_output(Reading(is_source=False))
        self._require_same_callees(source, output)
        found = self._in_any_order(judge, source, output, Reading())
        if (bits := source.findings.moderate_bits) and found.basis is not Basis.SAMPLED:
            found = _sampled(found, f"the solver has tried only indices of {bits} bits")
        if varying := [name for name, varies in source.findings.approximate if varies]:
            found = _sampled(found, f"an arbitrary function stands for {min(varying)}")
        if not found.is_mismatch:
            return found
        if rewritten := source.findings.approximate ^ output.findings.approximate:
            return not_checked(
                Reason.UNMODELLED, f"cannot tell how well it must approximate {min(rewritten)[0]}"
            )
        return self._explained(judge, source, found)

    def _explained(self, judge: Judge, source: Translation, mismatch: Judgement) -> Judgement:
        """Tries again without the inputs on which the source has no single meaning."""
        reading = Reading(starts_with_poison=source.findings.allocates)
        if reading.starts_with_poison and not (again := self._again(judge, reading)).is_mismatch:
            return again
        reading = Reading(is_exact=source.findings.reorders_floats)
        if reading.is_exact and not (mismatch := self._again(judge, reading)).is_mismatch:
            return _sampled(mismatch, "its sums are tried only where their order does not matter")
        has_several = (
            sum(isinstance(self._type(text), MemRefType) for text in self._function.signature[0])
            > 1
        )
        is_affine = "affine" in self._options
        if has_several and (is_affine or self._races(judge, reading)):
            reading = reading._replace(are_apart=True)
            if not (mismatch := self._again(judge, reading)).is_mismatch:
                cause = "it is right only if its memrefs do not overlap, which affine passes assume"
                if is_affine and mismatch.verdict is Verdict.AGREES:
                    return not_checked(Reason.UNMODELLED, cause)
                return _sampled(mismatch, "its memrefs are tried only apart, since it would race")
        if self._races(judge, reading):
            return not_checked(Reason.NO_EVIDENCE, "it depends on the order of parallel iterations")
        return mismatch

    def _again(self, judge: Judge, reading: Reading) -> Judgement:
        source = Translation(self._source.symbols, self._path, reading)
        return self._in_any_order(
            judge, source, self._translated_output(reading._replace(is_source=False)), reading
        )

    def _races(self, judge: Judge, reading: Reading) -> bool:
        source = Translation(self._source.symbols, self._path, reading)
        if not source.findings.is_parallel:
            return False
        backwards = Translation(
            self._source.symbols, self._path, reading._replace(is_source=False, is_reversed=True)
        )
        return self._judged(_without_solver(judge), source, backwards).is_mismatch

    def _in_any_order(
        self, judge: Judge, source: Translation, output: Translation, reading: Reading
    ) -> Judgement:
        found = self._judged(judge, source, output)
        if found.verdict is not Verdict.AGREES or not output.findings.is_parallel:
            return found
        backwards = self._translated_output(reading._replace(is_source=False, is_reversed=True))
        found = worst([found, self._judged(_without_solver(judge), source, backwards)])
        return _sampled(found, "its parallel iterations are tried in two orders")

    def _judged(self, judge: Judge, source: Translation, output: Translation) -> Judgement:
        units = self._target.units(source.module, output.source, _AS_IR)
        found = judge.unit(next(each for each in units if each.name == ROOT))
        assert found
        return Wording(
            self._function, [(source, self._source.lines), (output, self._output.lines)]
        ).of(found)

    def _translated_output(self, reading: Reading) -> Translation:
        output = self._output.symbols[self._path]
        if output.op.name != "func.func" or not output.has_body:
            raise NotChecked(
                f"cannot model {output.op.name}" if output.has_body else "it has lost its body"
            )
        ours, theirs = self._function.signature, output.signature
        pairs = [pair for own, other in zip(ours, theirs) for pair in zip(own, other)]
        is_alike = list(map(len, ours)) == list(map(len, theirs))
        if not (
            is_alike and all(own == other or self._is_halved(own, other) for own, other in pairs)
        ):
            raise NotChecked("the pass changes its signature")
        return Translation(self._output.symbols, self._path, reading, seen_as=ours)

    def _is_halved(self, old: str, new: str) -> bool:
        """The emulation of wide integers makes each a vector of its halves, the low one first."""
        if "emulate-wide-int" not in self._options:
            return False
        whole, halves = self._type(old), self._type(new)
        if (
            not (isinstance(whole, Numeric) and isinstance(halves, Numeric))
            or whole.element.is_float
        ):
            return False
        return (halves.shape, 2 * halves.element.bits) == ((*whole.shape, 2), whole.element.bits)

    def _require_same_callees(self, source: Translation, output: Translation) -> None:
        for path in output.reached:
            old, new = self._source.symbols.get(path), self._output.symbols[path]
            if new.op.name == "func.func" and not new.has_body:
                if not old or old.has_body:
                    raise NotChecked(f"cannot tell what the new callee @{path[-1]} does")
                if old.signature != new.signature:
                    raise NotChecked(f"the pass changes the signature of @{path[-1]}")

    def _type(self, text: str) -> Numeric | MemRefType:
        return type_of(text, self._function.index_bits)


def _without_solver(judge: Judge) -> Judge:
    return judge._replace(trials=replace(judge.trials, proof_budget=0))


def _sampled(judgement: Judgement, obstacle: str) -> Judgement:
    if not isinstance(judgement.evidence, Agreement):
        return judgement
    return Judgement(replace(judgement.evidence, basis=Basis.SAMPLED, turns=0, obstacle=obstacle))

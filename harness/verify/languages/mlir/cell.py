"""The verdict on one function of MLIR, under each reading of what the language leaves open."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from harness.runner.command import Command
from harness.verify.judge import Judge, Target
from harness.verify.languages.mlir import interface
from harness.verify.languages.mlir.builder import Findings, Reading
from harness.verify.languages.mlir.modules import Path, Symbol
from harness.verify.languages.mlir.passes import Passes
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

# So that no other module is taken to know the callees.
_AS_IR = Command(("opt", "-passes=function"))
_RACY = not_checked(Reason.NO_EVIDENCE, "it depends on the order of parallel iterations")


@dataclass
class Side:
    symbols: Mapping[Path, Symbol]
    lines: Sequence[str]

    @cached_property
    def reached_by_public_functions(self) -> set[Path]:
        """By those that we can translate."""
        reached = set[Path]()
        for root in self.symbols.values():
            if root.has_body and not root.is_private:
                with suppress(NotChecked):
                    reached.update(Translation(self.symbols, root.path, Reading()).reached)
        return reached


class MlirCell:
    def __init__(
        self, name: str, path: Path, sides: tuple[Side, Side], command: Command, target: Target
    ) -> None:
        self.name, self._path, self._target = name, path, target
        self._source, self._output = sides
        self._function, self._passes = self._source.symbols[path], Passes.of(command)

    def excerpts(self) -> list[str]:
        return [""]

    def verdict(self, judge: Judge) -> Judgement | None:
        may_be_fitted = self._function.is_private and self._passes.may_know_callers
        try:
            found = self._in_all_readings(
                judge._replace(trials=replace(judge.trials, has_undef=False))
            )
        except NotChecked as obstacle:
            found = Judgement(obstacle.why)
        if not may_be_fitted or found.verdict is Verdict.AGREES:
            return found
        if self._path in self._source.reached_by_public_functions:
            return None  # it is judged as a part of its callers
        cause = "it is private, and the pass may know all its callers"
        return not_checked(Reason.UNSEEN, cause) if found.is_mismatch else found

    def _in_all_readings(self, judge: Judge) -> Judgement:
        source = Translation(self._source.symbols, self._path, Reading())
        if self._path not in self._output.symbols:
            reason = Reason.UNSEEN if self._function.is_private else Reason.UNEXPLAINED
            raise NotChecked("it is not in the output", reason=reason)
        output = self._translated_output(Reading(is_source=False))
        interface.require_same_callees(self._source.symbols, output.symbols)
        interface.require_same(source.symbols, self._output.symbols)
        interface.require_same_alignment(source.symbols, output.symbols)
        forwards = self._judged(judge, source, output)
        found = self._also_backwards(judge, source, output, Reading(), forwards)
        varying = [name for name, _, varies in source.findings.approximate if varies]
        if not found.is_mismatch:
            if (bits := source.findings.moderate_bits) and found.basis is not Basis.SAMPLED:
                found = _sampled(found, f"the solver has tried only indices of {bits} bits")
            if varying:
                found = _sampled(found, f"an arbitrary function stands for {min(varying)}")
            return found
        if rewritten := source.findings.approximate ^ output.findings.approximate:
            raise NotChecked(f"cannot tell how well it must approximate {min(rewritten)[0]}")
        found = self._explained(judge, source.findings, found, forwards)
        if varying and found.is_mismatch:
            cause = f"it is wrong, unless it relies on what {min(varying)} computes"
            raise NotChecked(cause, reason=Reason.UNEXPLAINED)
        return found

    def _explained(
        self, judge: Judge, source: Findings, mismatch: Judgement, forwards: Judgement
    ) -> Judgement:
        """Tries again without the inputs on which the source has no single meaning."""
        reading = Reading(starts_with_poison=True)
        if source.allocates and not (again := self._again(judge, reading)).is_mismatch:
            return again
        reading = Reading(are_lent=True)
        has_callees = any(op.name == "func.call" for op in self._function.op.walk())
        may_lend = source.allocates and has_callees
        if may_lend and not self._again(judge, reading).is_mismatch:
            raise NotChecked("it is right only if its callees keep no memref")
        reading = Reading(is_exact=source.reorders_floats)
        if reading.is_exact and not (mismatch := self._again(judge, reading)).is_mismatch:
            raise NotChecked("it is right on sums that are exact, and may only reorder the others")
        memrefs = sum(isinstance(self._type(t), MemRefType) for t in self._function.signature[0])
        may_overlap = memrefs > 1
        is_taken_to_be_apart = may_overlap and self._passes.take_memrefs_to_be_apart
        if not is_taken_to_be_apart and not self._races(judge, reading):
            return mismatch
        if not may_overlap:
            return _RACY
        return self._with_memrefs_apart(judge, reading._replace(are_apart=True), forwards)

    def _with_memrefs_apart(self, judge: Judge, reading: Reading, forwards: Judgement) -> Judgement:
        """`forwards` is the verdict where they may overlap, with parallel loops in their order."""
        found = self._again(judge, reading)
        if found.is_mismatch:
            return _RACY if self._races(judge, reading) else found
        if forwards.is_mismatch:
            raise NotChecked("it is right only if its memrefs do not overlap")
        return _sampled(found, "memrefs that overlap are tried in only one order")

    def _again(self, judge: Judge, reading: Reading) -> Judgement:
        source = Translation(self._source.symbols, self._path, reading)
        output = self._translated_output(reading._replace(is_source=False))
        forwards = self._judged(judge, source, output)
        return self._also_backwards(judge, source, output, reading, forwards)

    def _races(self, judge: Judge, reading: Reading) -> bool:
        source = Translation(self._source.symbols, self._path, reading)
        if not source.findings.is_parallel:
            return False
        backwards = Translation(
            self._source.symbols, self._path, reading._replace(is_source=False, is_reversed=True)
        )
        return self._judged(_without_solver(judge), source, backwards).is_mismatch

    def _also_backwards(
        self,
        judge: Judge,
        source: Translation,
        output: Translation,
        reading: Reading,
        forwards: Judgement,
    ) -> Judgement:
        if forwards.verdict is not Verdict.AGREES or not output.findings.is_parallel:
            return forwards
        backwards = self._translated_output(reading._replace(is_source=False, is_reversed=True))
        found = worst([forwards, self._judged(_without_solver(judge), source, backwards)])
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
        if not output.has_body:
            raise NotChecked("it has lost its body", reason=Reason.UNEXPLAINED)
        if output.op.name != "func.func":
            raise NotChecked(f"cannot model {output.op.name}")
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
        if not self._passes.halve_wide_integers:
            return False
        whole, halves = self._type(old), self._type(new)
        if (
            not (isinstance(whole, Numeric) and isinstance(halves, Numeric))
            or whole.element.is_float
        ):
            return False
        return (halves.shape, 2 * halves.element.bits) == ((*whole.shape, 2), whole.element.bits)

    def _type(self, text: str) -> Numeric | MemRefType:
        return type_of(text, self._function.index_bits)


def _without_solver(judge: Judge) -> Judge:
    return judge._replace(trials=replace(judge.trials, proof_budget=0))


def _sampled(judgement: Judgement, obstacle: str) -> Judgement:
    if not isinstance(judgement.evidence, Agreement):
        return judgement
    return Judgement(replace(judgement.evidence, basis=Basis.SAMPLED, turns=0, obstacle=obstacle))

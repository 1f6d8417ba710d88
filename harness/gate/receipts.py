"""Results that took further calls of our compilers, and that outlast most edits to those.

Each is kept with a receipt for every call: what went in, what came out, and which code ran. After
an edit, only the calls in which the edited code ran are made again. If they all give what they
gave before, then nothing that followed from them can differ, and the result stands.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from harness.cache import Cache, digest
from harness.files import decode, encode
from harness.fuzz.trial import PATIENCE
from harness.gate.rule_code import RuleCode, rule_code
from harness.runner.calls import CompilerCall
from harness.runner.command import Command
from harness.runner.launcher import Launcher
from harness.runner.tools import HARNESS
from harness.sources import SourceFile


class Compilation(NamedTuple):
    call: CompilerCall
    without: Sequence[str] = ()  # the rules that were off, beyond the call's own options


class Receipt(NamedTuple):
    words: Sequence[str]  # after `harness`
    input: str
    outcome: str  # a digest
    tried: Sequence[str] | None  # rules
    code: str  # a digest of theirs, and of the shared code


class Kept(NamedTuple):
    result: Any  # JSON
    receipts: list[Receipt]


@dataclass(frozen=True)
class Ledger:
    cache: Cache  # whose keys leave the compilers out
    code: RuleCode

    @staticmethod
    def of(cache: Cache, files: Sequence[SourceFile], rules: Collection[str]) -> Ledger:
        """The files are the compilers'."""
        return Ledger(cache.watching(files), rule_code(files, rules))

    def depending_on(self, *modules: str) -> Ledger:
        return Ledger(self.cache.depending_on(*modules), self.code)

    def get(self, key: str) -> Kept | None:
        """It may be out of date."""
        entry = self.cache.get(key)
        return entry and Kept(entry[0], [Receipt(*each) for each in entry[1]])

    def put(self, key: str, result: Any, compilations: Sequence[Compilation]) -> None:
        if all(each.call.is_ours and each.call.input is not None for each in compilations):
            self.cache.put({key: Kept(result, list(map(self._receipt, compilations)))})

    def still_holds(self, key: str, kept: Kept, launcher: Launcher) -> bool:
        """Makes the calls again that an edit can have reached. The launcher is the test's."""
        renewed = []
        for old in kept.receipts:
            new = old if old.code == self.code.of(old.tried) else self._repeated(old, launcher)
            if not new or new.outcome != old.outcome:
                return False
            renewed.append(new)
        if renewed != kept.receipts:
            self.cache.put({key: Kept(kept.result, renewed)})
        return True

    def _repeated(self, receipt: Receipt, launcher: Launcher) -> Receipt | None:
        if receipt.tried is None:  # a RUN line made the call, and only that can make it again
            return None
        program = (*HARNESS, receipt.words[0])
        call = CompilerCall(0, program, Command(tuple(receipt.words)), launcher)
        return self._receipt(Compilation(call.again((), encode(receipt.input), PATIENCE)))

    def _receipt(self, compilation: Compilation) -> Receipt:
        call, without = compilation
        words = [*call.program[len(HARNESS) :], *call.command.as_filter(call.source)]
        words += (f"--disable-rule={rule}" for rule in without)
        outcome = digest(call.status, call.output, call.complaint, call.fired)
        source = decode(call.input or b"")
        return Receipt(words, source, outcome, call.tried, self.code.of(call.tried))

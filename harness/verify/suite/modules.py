"""Judges the functions of a module against a compiler's output, as far as the cache has not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from harness.cache import Cache
from harness.ir.source import Source
from harness.runner.command import Command
from harness.verify.toolchain import Toolchain
from harness.verify.verdicts import Judgement, Trials, Verdict

Item = TypeVar("Item")


class Share(NamedTuple):
    """One of some equal parts of a module's functions. The first is empty only if all are."""

    number: int = 0
    total: int = 1

    def of(self, functions: Sequence[Item]) -> Sequence[Item]:
        start, end = (-(-len(functions) * n // self.total) for n in (self.number, self.number + 1))
        return functions[start:end]


@dataclass(frozen=True)
class Request:
    trials: Trials = field(default_factory=Trials)
    function: str = ""  # only this one
    cache: Cache = field(default_factory=Cache)
    share: Share = field(default_factory=Share)
    toolchain: Toolchain = field(default_factory=Toolchain)


def judgements(
    before: Source, after: Source, command: Command, request: Request
) -> dict[str, Judgement]:
    """A module that is byte for byte what it was need not even be read."""
    cache, asked = request.cache, (command.words, request.trials, request.share)
    key = ""
    if cache.folder and not request.function:
        key = cache.key("module", before.data, after.data, asked, request.toolchain.identity)
    if (known := cache.get(key)) is not None:
        return {name: Judgement.from_cache(data) for name, data in known.items()}
    found, entries = dict[str, Judgement](), dict[str, object]()
    for name, judgement, own_key in _one_by_one(before, after, command, request):
        found[name] = judgement
        is_new = judgement.is_repeatable and not judgement.is_cached
        # Other verdicts may quote numbers that the rest of the module decides, such as `#0`.
        if judgement.verdict is Verdict.AGREES and is_new:
            entries[own_key] = judgement.to_json()
    if all(each.is_repeatable for each in found.values()):
        entries[key] = {name: each.to_json() for name, each in found.items()}
    cache.put(entries)
    return found


def _one_by_one(
    before: Source, after: Source, command: Command, request: Request
) -> Iterator[tuple[str, Judgement, str]]:
    """Each with its own key, if it has one."""
    # Only now, because numpy takes long to load, and slows down every later fork.
    from harness.verify.judge import Judge
    from harness.verify.parts import ENGINES, LANGUAGES

    language, cache = next(each for each in LANGUAGES if each.takes(command)), request.cache
    judge = Judge(ENGINES, request.trials, request.toolchain)
    for unit in request.share.of(language.units(before, after, command, request.toolchain)):
        if request.function not in ("", unit.name):
            continue
        excerpts = unit.excerpts() if cache.folder else [""]
        key = cache.key(excerpts, command.words, request.trials) if all(excerpts) else ""
        known = cache.get(key)
        if judgement := Judgement.from_cache(known) if known else judge.unit(unit):
            yield unit.name, judgement, key

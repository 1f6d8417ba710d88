"""Judges the functions of a module against a compiler's output, as far as the cache has not."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from harness.cache import Cache
from harness.errors import Error
from harness.ir import llvm
from harness.ir.source import Source
from harness.ir.symbols import Symbols
from harness.ir.tokens import unquote
from harness.ir.values import Function
from harness.runner.command import Command
from harness.verify.verdicts import Judgement, Trials, Verdict

if TYPE_CHECKING:
    from harness.verify.amdgpu.listing import Listing
    from harness.verify.environment import Environment

_DISCARDABLE = {"internal", "private", "linkonce", "linkonce_odr", "available_externally"}
# The passes whose purpose is to rename or drop external functions.
_RELINKS = re.compile("internalize|metarenamer|rewrite-symbols|extract-blocks|remove-incompatible")


class InvalidOutput(Exception):
    """The input is valid IR, and what became of it is not. The message says why."""

    @property
    def judgement(self) -> Judgement:
        return Judgement(Verdict.DIFFERS, str(self))


class Share(NamedTuple):
    """One of some equal parts of a module's functions. The first is empty only if all are."""

    number: int = 0
    total: int = 1

    def of(self, functions: list[Function]) -> list[Function]:
        start, end = (-(-len(functions) * n // self.total) for n in (self.number, self.number + 1))
        return functions[start:end]


@dataclass(frozen=True)
class Request:
    trials: Trials = field(default_factory=Trials)
    function: str = ""  # only this one
    cache: Cache = field(default_factory=Cache)
    share: Share = field(default_factory=Share)


def judgements(
    before: Source, after: Source, command: Command, request: Request
) -> dict[str, Judgement]:
    """A module that is byte for byte what it was need not even be read."""
    cache, asked = request.cache, (command.words, request.trials, request.share)
    key = "" if request.function else cache.key("module", before.data, after.data, asked)
    if (known := cache.get(key)) is not None:
        return {name: Judgement(Verdict(word), detail, True) for name, word, detail in known}
    found, entries = dict[str, Judgement](), dict[str, object]()
    for name, judgement, own_key in _one_by_one(before, after, command, request):
        found[name] = judgement
        # Other details may quote numbers that the rest of the module decides, such as `#0`.
        if judgement.verdict is Verdict.AGREES and not judgement.is_cached:
            entries[own_key] = judgement.detail
    entries[key] = [(name, each.verdict.value, each.detail) for name, each in found.items()]
    cache.put(entries)
    return found


def _one_by_one(
    before: Source, after: Source, command: Command, request: Request
) -> Iterator[tuple[str, Judgement, str]]:
    """Each with its own key, if it has one."""
    # Only now, because numpy takes long to load, and slows down every later fork.
    from harness.verify.environment import Environment
    from harness.verify.judge import judge

    module, _ = read(before, command.option("mtriple") or "", command.option("data-layout") or "")
    output, text = _read_output(after, command.program == "llc", module.layout.text)
    for function in request.share.of(list(module.functions.values())):
        if request.function not in ("", name := unquote(function.name)):
            continue
        environment = Environment(function, command, module)
        compiled: Environment | Listing | None
        if isinstance(output, Symbols):
            own = output.functions.get(output.spelling(name))
            compiled = Environment(own, command, output) if own else None
        else:
            compiled = output if name in output.bodies else None
        if not compiled:
            yield name, _missing(environment, text), ""
            continue
        excerpts = _excerpts(name, module, output) if request.cache.folder else [""]
        key = request.cache.key(excerpts, command.words, request.trials) if all(excerpts) else ""
        if detail := request.cache.get(key):
            yield name, Judgement(Verdict.AGREES, detail, is_cached=True), key
        else:
            yield name, judge(environment, compiled, request.trials), key


def _excerpts(name: str, module: Symbols, output: Symbols | Listing) -> list[str]:
    if not isinstance(output, Symbols):
        return [module.excerpt(name, module.mentions(name)), output.excerpt(name)]
    mentions = module.mentions(name) | output.mentions(name)
    return [side.excerpt(name, mentions) for side in (module, output)]


@lru_cache(maxsize=4)
def read(source: Source, triple: str, layout: str) -> tuple[Symbols, str]:
    text = llvm.load(source, triple, layout=layout)
    return Symbols(text, source), text


@lru_cache(maxsize=4)
def _read_output(source: Source, is_assembly: bool, layout: str) -> tuple[Symbols | Listing, str]:
    """IR without a layout of its own has this one."""
    from harness.verify.amdgpu.listing import Listing

    if is_assembly:
        return Listing(source.text), source.text
    try:
        module, text = read(source, "", "")
    except Error as error:
        where = "".join(re.findall(r":(\d+):\d+$", error.location))
        statement = error.excerpt.partition("\n")[0].strip()
        lines = [f"line {where}: {statement}"] if where else []
        cause = f"the output is no valid IR: {error.message.removeprefix('invalid IR: ')}"
        raise InvalidOutput("\n  ".join([cause, *lines])) from None
    return read(source, "", layout)[0] if layout and not module.layout.text else module, text


def _missing(environment: Environment, output: str) -> Judgement:
    """Other modules may call an external function, so no compiler may lose it."""
    function, command = environment.function, environment.command
    name = unquote(function.name).lstrip("\1")
    if command.program != "llc":
        is_renamed = f"\n@{function.name} = " in output  # as an alias
    else:  # other targets decorate names, and mark functions in ways that we do not know
        is_renamed = not environment.is_amdgcn and name in output
    if is_renamed:
        return Judgement(Verdict.NOT_CHECKED, "cannot find its code in the output")
    if function.keywords & _DISCARDABLE or _RELINKS.search(" ".join(command.words)):
        return Judgement(Verdict.NOT_CHECKED, "it is not in the output")
    return Judgement(Verdict.DIFFERS, "it has external linkage, but is not in the output")

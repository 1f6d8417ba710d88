"""Reads the modules of IR that go into a compiler and come out of it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from harness.errors import Error
from harness.ir import llvm
from harness.ir.source import Source
from harness.ir.symbols import Symbols, mentioned
from harness.ir.values import Function
from harness.runner.command import Command
from harness.verify.langref.environment import Environment
from harness.verify.verdicts import InvalidOutput, Judgement, Reason, differs, not_checked

DISCARDABLE = {"internal", "private", "linkonce", "linkonce_odr", "available_externally"}
# The passes whose purpose is to rename or drop external functions.
_RELINKS = re.compile("internalize|metarenamer|rewrite-symbols|extract-blocks|remove-incompatible")


@lru_cache(maxsize=4)
def read(source: Source, triple: str = "", layout: str = "") -> Symbols:
    return Symbols(llvm.load(source, triple, layout=layout), source)


def read_output(source: Source, layout: str = "") -> Symbols:
    """One without a layout of its own has this one."""
    try:
        module = read(source)
    except Error as error:
        where = "".join(re.findall(r":(\d+):\d+$", error.location))
        statement = error.excerpt.partition("\n")[0].strip()
        notes = [f"line {where}: {statement}"] if where else []
        cause = f"the output is no valid IR: {error.message.removeprefix('invalid IR: ')}"
        raise InvalidOutput(differs(cause, *notes)) from None
    return read(source, "", layout) if layout and not module.layout.text else module


def relinks(command: Command) -> bool:
    return bool(_RELINKS.search(" ".join(command.words)))


def missing(environment: Environment) -> Judgement:
    """Other modules may call an external function, so no compiler may lose it."""
    if environment.function.keywords & DISCARDABLE or relinks(environment.command):
        return not_checked(Reason.UNSEEN, "it is not in the output")
    return differs("it has external linkage, but is not in the output")


def reachable(module: Symbols, names: Iterable[str]) -> list[str]:
    """These globals, and all that their bodies and initializers lead to."""
    found = list(seen := dict.fromkeys(name for name in names if module.heading(name)))
    for name in found:
        texts = [module.heading(name), *(inst.text for inst in module.functions.get(name, ()))]
        for other in mentioned("\n".join(texts)):
            if other not in seen:
                seen[other] = None
                found.append(other)
    return found


def functions_among(module: Symbols, names: Iterable[str]) -> list[Function]:
    return [module.functions[name] for name in names if name in module.functions]

"""Scalable vectors. A module that has them is read again for each length at which it is to run."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from harness.ir.layout import DataLayout
from harness.ir.symbols import Symbols
from harness.ir.values import Function
from harness.verify.langref.environment import Environment
from harness.verify.langref.modules import functions_among

_LARGEST = 1024


@lru_cache(maxsize=8)
def at_length(module: Symbols, vscale: int) -> Symbols:
    if not vscale or "vscale" not in module.text:
        return module
    return Symbols(module.text, layout=DataLayout(module.layout.text, vscale))


def environment_at(environment: Environment, vscale: int) -> Environment:
    module = at_length(environment.module, vscale)
    return Environment(module.functions[environment.function.name], environment.command, module)


def is_used_by(module: Symbols, names: Iterable[str]) -> bool:
    """A struct that has one may have a name, so any function of such a module may."""
    functions = functions_among(module, names) if "vscale" in module.text else []
    texts = (text for each in functions for text in (each.header, *(inst.text for inst in each)))
    has_named = bool(functions) and "= type { <vscale" in module.text
    return has_named or any("<vscale" in text or "@llvm.vscale" in text for text in texts)


def vscale_range(function: Function) -> range:
    """The values that its attribute allows."""
    least, _, most = function.attributes.get("vscale_range", "1,0").partition(",")
    return range(int(least), (int(most or least) or _LARGEST) + 1)


def two_of(allowed: range) -> list[int]:
    """The values of vscale at which we run a function."""
    return sorted({allowed.start, min(4 * allowed.start, allowed[-1])})

"""How the assembler and the linker know a function or a variable."""

from __future__ import annotations

import re
from collections.abc import Collection

from harness.ir.symbols import LOCAL_LINKAGE, Variable
from harness.ir.tokens import unquote

LDS_SPACE = 3
_WEAK = {"weak", "weak_odr", "linkonce", "linkonce_odr", "extern_weak", "common"}
_VISIBILITY = ("hidden", "protected")


def space_of(variable: Variable) -> int:
    return int(variable.keywords.get("addrspace", 0))


def quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text).replace("\n", "\\n") + '"'


def plain_name(name: str) -> str:
    """The symbol of a global as the loader sees it, without the assembler's quotes."""
    return f"__unnamed_{int(name) + 1}" if name.isdecimal() else unquote(name)


def symbol_name(name: str, keywords: Collection[str] = ()) -> str:
    plain = f".L{plain_name(name)}" if "private" in keywords else plain_name(name)
    return plain if re.fullmatch(r"[A-Za-z_.$][\w.$]*", plain, re.ASCII) else quoted(plain)


def is_preemptible(keywords: Collection[str]) -> bool:
    """Whether the loader may bind it to a definition in another code object."""
    return {"dso_local", *_VISIBILITY, *LOCAL_LINKAGE}.isdisjoint(keywords)


def directives(symbol: str, keywords: Collection[str], is_defined: bool = True) -> list[str]:
    names = [name for name in _VISIBILITY if name in keywords]
    if not _WEAK.isdisjoint(keywords):
        names.append("weak")
    elif is_defined and LOCAL_LINKAGE.isdisjoint(keywords):
        names.append("globl")
    return [f"\t.{name}\t{symbol}" for name in names]

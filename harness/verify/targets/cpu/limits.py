"""What we do not run on a CPU, and what a run there cannot show."""

from __future__ import annotations

import re
from collections.abc import Sequence

from harness.ir.symbols import Symbols
from harness.verify.langref.environment import Environment
from harness.verify.langref.modules import functions_among
from harness.verify.verdicts import NotChecked

# Each needs something of the system that the driver does not give, or changes every call.
_ATTRIBUTES = re.compile(
    r"safestack|shadowcallstack|split-stack|interrupt|sanitize_memtag|no-realign-stack|aarch64_\w+"
    r"|ptrauth-\w+"
)
_CONVENTIONS = re.compile(r"ghccc|x86_intrcc|cc|aarch64_sme\w+|cxx_fast_tlscc|anyregcc")
_OPTIONS = ("enable-ipra", "emulated-tls")
_SPECIAL_SPACE = re.compile(r"addrspace\((25[6-9]|2[67]\d)\)")


def refuse(source: Environment, reached: Sequence[str]) -> None:
    """`reached` has all the globals that the function leads to."""
    module = source.module
    for option in filter(source.command.switch, _OPTIONS):
        raise NotChecked(f"cannot model -{option}")
    if module.flag("override-stack-alignment"):
        raise NotChecked("cannot model a stack of another alignment")
    for name in reached:
        _refuse_global(module, name, is_judged=name == source.function.name)
    for function in functions_among(module, reached):
        own = Environment(function, source.command, module)
        modes = {mode for width in (32, 64) for mode in own.denormals(width)} - {"ieee", "dynamic"}
        for mode in modes:
            raise NotChecked(f"cannot model the denormal mode {mode} on a CPU")
        for inst in function:
            if inst.callee.startswith("asm ") or inst.op == "callbr":
                raise NotChecked("cannot model inline asm on a CPU")
            is_thunk = own.signature.is_variadic and "musttail" in inst.text
            if is_thunk or _SPECIAL_SPACE.search(inst.text):
                raise NotChecked("cannot model '{}'", inst.text)
            if inst.callee in module.functions and _is_elsewhere(module, inst.callee):
                raise NotChecked(
                    f"cannot model a call of @{inst.callee}, which another module may define"
                )


def _refuse_global(module: Symbols, name: str, is_judged: bool) -> None:
    signature = module.signature(name)
    if "thread_local" in module.keywords(name):
        raise NotChecked(f"cannot model the thread-local @{name} on a CPU")
    for word in filter(_CONVENTIONS.fullmatch, signature.keywords if signature else ()):
        raise NotChecked(f"cannot model the convention {word}")
    for word in filter(_ATTRIBUTES.fullmatch, signature.attributes if signature else ()):
        raise NotChecked(f"cannot model the attribute {word}")


def _is_elsewhere(module: Symbols, name: str) -> bool:
    signature = module.signature(name)
    return bool(
        signature and (signature.is_replaceable or "available_externally" in signature.keywords)
    )


def refuse_unseen(source: Environment, reached: Sequence[str]) -> None:
    """After runs without a fault."""
    for inst in (inst for function in functions_among(source.module, reached) for inst in function):
        if inst.ordering:
            raise NotChecked(
                "one thread cannot show whether '{}' is atomic and in order", inst.text
            )
        if "volatile" in inst.flags:
            raise NotChecked("a run cannot show how often the volatile '{}' happens", inst.text)
        if inst.op == "invoke":
            raise NotChecked("cannot unwind through '{}' on a CPU", inst.text)

"""What we do not run on a CPU, and what a run there cannot show."""

from __future__ import annotations

import re

from harness.ir.symbols import Symbols, mentioned
from harness.ir.values import Function
from harness.verify.langref.environment import Environment
from harness.verify.verdicts import NotChecked

# Each needs something of the system that the driver does not give, or changes every call.
_ATTRIBUTES = re.compile(
    r"safestack|shadowcallstack|split-stack|interrupt|sanitize_memtag|no-realign-stack|aarch64_\w+"
    r"|ptrauth-\w+"
)
_CONVENTIONS = re.compile(r"ghccc|x86_intrcc|cc|aarch64_sme\w+|cxx_fast_tlscc|anyregcc")
_MODES = {"ieee", "dynamic"}
_OPTIONS = ("enable-ipra", "emulated-tls")
_SPECIAL_SPACE = re.compile(r"addrspace\((25[6-9]|2[67]\d)\)")


def refuse(source: Environment) -> None:
    module, function = source.module, source.function
    for option in filter(source.command.switch, _OPTIONS):
        raise NotChecked(f"cannot model -{option}")
    features = [*source.command.values("mattr"), function.attributes.get("target-features", "")]
    if {"+save-restore", "save-restore"} & set(",".join(features).split(",")):
        raise NotChecked("cannot model +save-restore: we lack its routines that save registers")
    if module.flag("override-stack-alignment"):
        raise NotChecked("cannot model a stack of another alignment")
    for word in filter(_ATTRIBUTES.fullmatch, function.attributes):
        raise NotChecked(f"cannot model the attribute {word}")
    for mode in {mode for width in (32, 64) for mode in source.denormals(width)} - _MODES:
        raise NotChecked(f"cannot model the denormal mode {mode} on a CPU")
    for name in (function.name, *mentioned("\n".join(inst.text for inst in function))):
        _refuse_global(module, name)
    for inst in function:
        if inst.callee.startswith("asm ") or inst.op == "callbr":
            raise NotChecked("cannot model inline asm on a CPU")
        is_thunk = source.signature.is_variadic and "musttail" in inst.text
        if is_thunk or _SPECIAL_SPACE.search(inst.text):
            raise NotChecked("cannot model '{}'", inst.text)


def _refuse_global(module: Symbols, name: str) -> None:
    signature, keywords = module.signature(name), module.keywords(name)
    if "thread_local" in keywords:
        raise NotChecked(f"cannot model the thread-local @{name} on a CPU")
    for word in filter(_CONVENTIONS.fullmatch, keywords):
        raise NotChecked(f"cannot model the convention {word}")
    for word in (each for each in signature.attributes if "aarch64_" in each) if signature else ():
        raise NotChecked(f"cannot model the attribute {word}")


def refuse_unseen(function: Function) -> None:
    """After runs without a fault."""
    for inst in function:
        if inst.ordering:
            raise NotChecked(
                "one thread cannot show whether '{}' is atomic and in order", inst.text
            )
        if "volatile" in inst.flags:
            raise NotChecked("a run cannot show how often the volatile '{}' happens", inst.text)
        if inst.op == "invoke":
            raise NotChecked("cannot unwind through '{}' on a CPU", inst.text)

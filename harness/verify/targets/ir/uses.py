"""What a module does with the globals that are local to it, and what each function can reach."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import Flag, auto

from harness.ir.symbols import Symbols, mentioned
from harness.ir.values import Constant, Inst, Local, Verbatim
from harness.verify.langref import libc, rights
from harness.verify.langref.sites import Site

_POINTER_INTO = re.compile(r"@|getelementptr|addrspacecast")
_PASSES_ON = ("getelementptr", "phi", "select", "addrspacecast", "bitcast", "freeze")
_SAME_POINTER = ("llvm.threadlocal.address", "llvm.ptrmask")


class Use(Flag):
    NONE = 0
    READ = auto()
    SET = auto()  # to a constant
    WRITTEN = auto()  # with anything else
    LENT = auto()  # to a function elsewhere, which does not keep the address
    COMPARED = auto()  # its address is
    ESCAPES = auto()
    ACCESSED = READ | WRITTEN
    ANY = ACCESSED | ESCAPES


def of_locals(module: Symbols) -> dict[str, Use]:
    """A function that is only called has no use at all."""
    found = dict.fromkeys(filter(module.is_local, module.names), Use.NONE)
    uses = defaultdict[str, list[tuple[Inst, int]]](list)
    unaccounted = Counter[str]()
    for name in module.names if found else ():
        unaccounted.update(mentioned(module.heading(name))[not module.variable(name) :])
        for inst in module.functions.get(name, ()):
            unaccounted.update(mentioned(inst.text))
            unaccounted[inst.callee] -= 1
            for number, operand in enumerate(inst.operands):
                if isinstance(operand, Verbatim) and _POINTER_INTO.match(operand.text):
                    base = mentioned(operand.text)[:1]
                    unaccounted.subtract(base)
                    uses["".join(base)].append((inst, number))
    for name in found:
        is_taken = unaccounted[name] > 0 or (name in module.functions and name in uses)
        is_taken |= "externally_initialized" in module.keywords(name)
        found[name] = Use.ANY if is_taken else _followed(module, uses[name])
    return found


def _followed(module: Symbols, uses: list[tuple[Inst, int]]) -> Use:
    found, seen = Use.NONE, set[Local]()
    for inst, number in uses:  # which grow
        use, copies = _of_operand(module, inst, number)
        found |= use
        for copy in set(copies) - seen:
            seen.add(copy)
            uses += _uses_of(copy)
    return found


def _uses_of(value: Local) -> Iterator[tuple[Inst, int]]:
    for user in value.users:
        yield from ((user, n) for n, operand in enumerate(user.operands) if operand is value)


def _of_operand(module: Symbols, inst: Inst, number: int) -> tuple[Use, list[Local]]:
    """What an instruction does with a pointer, and the values that may then be based on it."""
    volatile = Use.ACCESSED if "volatile" in inst.flags else Use.NONE
    if inst.op in _PASSES_ON or inst.callee.startswith(_SAME_POINTER):
        return Use.NONE, [inst]
    match inst.op, number:
        case "icmp", _:
            return Use.COMPARED, []
        case "load" | "atomicload", _:
            return Use.READ | volatile, []
        case "store" | "atomicstore", 1:
            return volatile | (
                Use.SET if isinstance(inst.operands[0], Constant) else Use.WRITTEN
            ), []
        case "store", 0 if _is_variable(slot := inst.operands[1]):
            assert isinstance(slot, Inst)
            return Use.NONE, [user for user in slot.users if user.op == "load"]
        case "atomicrmw" | "cmpxchg", 0:
            return Use.ACCESSED, []
    if inst.call and inst.callee and number < len(inst.call.argument_attributes):
        return _of_argument(module, Site(inst, inst.callee, module), number)
    return Use.ANY, []


def _is_variable(slot: object) -> bool:
    """An alloca that is only loaded and stored, as a C compiler makes one for each variable."""
    return (
        isinstance(slot, Inst)
        and slot.op == "alloca"
        and all(
            (user.op, number) in (("load", 0), ("store", 1)) or "llvm.lifetime" in user.callee
            for user, number in _uses_of(slot)
        )
    )


def _of_argument(module: Symbols, site: Site, number: int) -> tuple[Use, list[Local]]:
    callee = module.functions.get(site.callee)
    if callee and site.signature and not site.signature.is_replaceable:
        is_named = number < len(callee.arguments)
        return (Use.READ, [callee.arguments[number]]) if is_named else (Use.ANY, [])
    if known := libc.guarantees(site.callee):
        site.add(known)
    allowed = site.pointer_rights(number)
    if allowed & (rights.KEEP | rights.HAND_BACK):
        return Use.ANY, []
    use = Use.NONE if site.callee.startswith("llvm.mem") else Use.LENT
    use |= Use.READ if allowed & rights.READ else Use.NONE
    return use | (Use.WRITTEN if allowed & rights.WRITE else Use.NONE), []

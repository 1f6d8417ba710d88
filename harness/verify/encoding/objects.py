"""The objects that pointers are based on: the caller's, the globals, and the allocas."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from harness.ir.symbols import Variable
from harness.ir.types import PointerType, Type
from harness.ir.values import Inst, Local, Undef
from harness.verify.encoding.givens import Object, can_exist
from harness.verify.encoding.memory import Write, undefined
from harness.verify.encoding.run import Run, Table
from harness.verify.encoding.values import NO_ORIGIN, NULL, SMALL, Scalar, Scalars
from harness.verify.langref import rights
from harness.verify.langref.names import operation
from harness.verify.smt.terms import (
    FALSE,
    TRUE,
    Term,
    Unsupported,
    at_most,
    either,
    equal,
    number,
    parts,
    truth,
    unknown,
)

TABLE = Table()
_PASSES_ON = ("getelementptr", "phi", "select", "bitcast")
_ONLY_ACCESS = ("llvm.lifetime", "llvm.memcpy", "llvm.memmove", "llvm.memset")


def plain_pointer(run: Run, type_: Type) -> PointerType:
    """One that is an address and no more."""
    pointer = type_.scalar
    assert isinstance(pointer, PointerType)
    if not 16 <= pointer.bits == run.layout.index_bits(pointer.address_space) <= 64:
        raise Unsupported(f"the addresses of {pointer}")
    return pointer


def has_valid_null(run: Run, type_: Type) -> bool:
    assert isinstance(type_.scalar, PointerType)
    return (
        bool(type_.scalar.address_space) or "null_pointer_is_valid" in run.entry.function.attributes
    )


def exposed_at(address: Term) -> Term:
    """The origin of a pointer that is made from an integer."""
    return unknown("exposed at", SMALL, address)


def origins(origin: Term) -> dict[Term, Term]:
    """Each that it may be, with the condition under which it is."""
    found = {origin: TRUE}
    for term in reversed(parts([origin], lambda each: each.op == "ite")):
        if term in found:
            reach, (condition, *arms) = found.pop(term), term.args
            for arm, own in zip(arms, (condition, ~condition)):
                found[arm] = found.get(arm, FALSE) | reach & own
    return {each: condition for each, condition in found.items() if condition is not FALSE}


def with_origins(origin: Term, replaced: Callable[[Term], Term]) -> Term:
    @cache
    def within(term: Term) -> Term:
        if term.op != "ite":
            return replaced(term)
        return either(term.args[0], *map(within, term.args[1:]))

    return within(origin)


def owners(run: Run, pointer: Scalar, type_: Type) -> list[tuple[Object, Term]]:
    width, found = plain_pointer(run, type_).bits, []
    for origin, condition in origins(pointer.origin).items():
        if origin is NULL or origin is NO_ORIGIN:
            found.append((Object(number(0, width), number(0, width), FALSE), condition))
            continue
        if origin not in run.objects:
            run.objects[origin] = run.givens.foreign(origin, width, has_valid_null(run, type_))
        if run.objects[origin].low.width != width:
            raise Unsupported("a pointer that is read as one of another size")
        found.append((run.objects[origin], condition))
    return found


def may_escape(pointer: Local) -> bool:
    """Whether anything but the function's own plain accesses may get at what it points to."""
    copies = [pointer]
    for copy in copies:
        for user in copy.users:
            is_plain = not user.flags & {"volatile", "atomic"}
            if user.op in _PASSES_ON:
                copies += [] if user in copies else [user]
            elif (user.op == "store" and is_plain and user.operands[0] is not copy) or (
                operation(user).startswith(_ONLY_ACCESS) and not is_volatile(user)
            ):
                continue
            elif user.op not in ("load", "icmp") or not is_plain:
                return True
    return False


def is_volatile(inst: Inst) -> bool:
    is_block = operation(inst).startswith(_ONLY_ACCESS[1:])
    return "volatile" in inst.flags or (is_block and getattr(inst.operands[-1], "bits", 1) != 0)


def _aligned(name: str, width: int, align: int) -> Term:
    return unknown(name, width) << align.bit_length() - 1


def address_of(run: Run, name: str, type_: Type) -> Scalar:
    givens, variable = run.givens, run.module.variable(name)
    key = givens.keys.get((run.is_output, name), name)
    if run.module.keywords(name).keys() & {"alias", "ifunc", "extern_weak", "absolute_symbol"}:
        raise Unsupported(f"the address of @{name}")
    if key not in givens.globals:
        givens.globals[key] = _placed(run, name, key, plain_pointer(run, type_))
    if (origin := givens.origin(key)) not in run.objects:
        run.objects[origin] = own = replace(givens.globals[key])
        own.rights = rights.outside(rights.of_function(run.entry.signature.attributes).general)
        if not variable or variable.kind == "constant":
            own.rights, own.is_constant = rights.ANY_USE & ~rights.WRITE, bool(variable)
            own.initializer = (
                variable.initializer if variable and not variable.is_replaceable else None
            )
        if variable and own.extent.value not in (None, run.layout.allocation_size(variable.type)):
            raise Unsupported(f"the size of @{name} has changed")
        if variable and run.module.is_local(name):
            givens.leave_out("what the module does with its own variables")
    return Scalar(givens.globals[key].low, FALSE, origin)


def _placed(run: Run, name: str, key: str, pointer: PointerType) -> Object:
    """The output may align it further, which is judged with all else that a linker is told."""
    givens, variable = run.givens, run.module.variable(name)
    versions = [each for side in givens.sides if variable and (each := side.module.variable(name))]
    align = max((_alignment(run, each) for each in versions), default=1)
    low = _aligned(f"address of @{key}", pointer.bits, align)
    extent = number(run.layout.allocation_size(variable.type) if variable else 0, pointer.bits)
    if not variable or variable.is_replaceable or not variable.initializer:  # it may be larger
        least, extent = extent, unknown(f"extent of @{key}", pointer.bits)
        givens.assumptions.append(at_most(least, extent))
    givens.assumptions.append(can_exist(low, extent, bool(pointer.address_space)))
    found = Object(low, extent, is_own_address=_has_own_address(variable))
    for other in givens.globals.values():
        if other.low.width == low.width and found.is_own_address and other.is_own_address:
            givens.distinct.append(found.is_apart_from(other))
    return found


def _has_own_address(variable: Variable | None) -> bool:
    """A linker may merge the others, or find that a declaration is an alias."""
    if not variable or not variable.initializer or variable.is_replaceable:
        return False
    return "unnamed_addr" not in variable.keywords


def _alignment(run: Run, variable: Variable) -> int:
    is_large = variable.is_placed_here and run.layout.allocation_size(variable.type) > 16
    return variable.align or max(run.layout.alignment(variable.type), 16 if is_large else 1)


@TABLE.means("alloca")
def _alloca(run: Run, inst: Inst) -> Scalars:
    """Its address may be any. Of those that escape, the n-th of each side have the same one."""
    givens, pointer = run.givens, plain_pointer(run, inst.type)
    count = run[inst.operands[0]][0] if inst.operands else Scalar(TRUE)
    if count.bits.value is None or count.poison is not FALSE or "vscale" in inst.text:
        raise Unsupported("an alloca whose size varies")
    size = count.bits.value * run.layout.allocation_size(inst.source_type)
    if size >> pointer.bits - 2:
        raise Unsupported("an alloca that is too large")
    extent, is_private = number(size, pointer.bits), not may_escape(inst)
    key = f"alloca {run.is_output} {len(run.objects)}" if is_private else _paired(run, extent)
    low, origin = unknown(key, pointer.bits), givens.origin(key)
    is_aligned = equal(low & inst.align - 1, 0)
    givens.assumptions.append(can_exist(low, extent, has_valid_null(run, pointer)) & is_aligned)
    own = Object(low, extent, region=origin, is_local=True, is_private=is_private)
    own.is_alive = truth(all(operation(user) != "llvm.lifetime.start" for user in inst.users))
    run.objects[origin] = own
    if not is_private:
        run.escaping_allocas.append(origin)
        run.memory.log.append(Write(run.reach, own, low, extent, 1, undefined))
    return [Scalar(low, FALSE, origin)]


def _paired(run: Run, extent: Term) -> str:
    known, place = run.givens.escaping, len(run.escaping_allocas)
    run.givens.leave_out("when an alloca escapes")
    if not run.is_output:
        known.append((extent, run.inst.align))
    elif place >= len(known) or extent is not known[place][0] or run.inst.align < known[place][1]:
        raise Unsupported("an alloca that stands for none of the source's")
    return f"escaping alloca {place}"


@TABLE.means("llvm.lifetime.start", "llvm.lifetime.end")
def _lifetime(run: Run, inst: Inst) -> Scalars:
    (pointer,), starts = inst.operands, operation(inst).endswith("start")
    for own, condition in (
        [] if isinstance(pointer, Undef) else owners(run, run[pointer][0], pointer.type)
    ):
        if not own.is_local or condition is not TRUE:
            raise Unsupported("the lifetime of what is no alloca")
        own.is_alive = either(run.reach, truth(starts), own.is_alive)
        run.memory.log.append(Write(run.reach, own, own.low, own.extent, 1, undefined))
        if not own.is_private:  # others have pointers to it, which we cannot follow
            run.undefined_if(run.is_last_event)
            run.record(operation(inst), [(pointer.type, run[pointer][0])])
    return []

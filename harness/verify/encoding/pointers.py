"""Arithmetic on pointers, their casts, and which accesses they permit."""

from __future__ import annotations

from harness.ir.types import StructType, Type, VectorType, member
from harness.ir.values import Inst
from harness.verify.encoding.givens import Object, are_apart
from harness.verify.encoding.objects import exposed_at, has_valid_null, owners, plain_pointer
from harness.verify.encoding.run import Access, Run, Table
from harness.verify.encoding.values import Scalar
from harness.verify.langref import rights
from harness.verify.smt.terms import (
    FALSE,
    TRUE,
    Term,
    Unsupported,
    all_of,
    any_of,
    equal,
    holds,
    less,
    resized,
    unknown,
)

TABLE = Table()


@TABLE.elementwise("getelementptr")
def _element_pointer(run: Run, inst: Inst, pointer: Scalar, *indices: Scalar) -> Scalar:
    width = plain_pointer(run, inst.type).bits
    is_signed, is_unsigned = bool(inst.flags & {"inbounds", "nusw"}), "nuw" in inst.flags
    addresses, total, wraps = [pointer.bits], pointer.bits.like(0), FALSE
    inside: Type | None = None
    for index in (each.bits for each in indices):
        if isinstance(inside, StructType):
            step = total.like(run.layout.member_offset(inside, index.detail))
            inside = member(inside, index.detail)
        else:
            size_of = (
                run.layout.store_size
                if isinstance(inside, VectorType)
                else run.layout.allocation_size
            )
            inside = member(inside, 0) if inside else inst.source_type
            if "vscale" in inside.text or "target(" in inside.text or size_of(inside) >> width - 1:
                raise Unsupported(f"the size of {inside}")
            step = resized(index, width, is_signed=True) * size_of(inside)
            wide, stride = resized(index, max(index.width, width), True), max(size_of(inside), 1)
            if is_signed:
                wraps |= less(wide, -((1 << width - 1) // stride), True)
                wraps |= less(wide.like(((1 << width - 1) - 1) // stride), wide, True)
            if is_unsigned:
                wraps |= less(wide.like(((1 << width) - 1) // stride), wide)
        address, following = addresses[-1], addresses[-1] + step
        if is_signed and total.value != 0:
            wraps |= holds("bv_sadd_overflow", total, step)
        if is_signed and "inbounds" not in inst.flags:  # no object wraps
            wraps |= less(following, address) ^ step.sign
        if is_unsigned:
            wraps |= less(following, address)
        addresses.append(following)
        total += step
    if "inbounds" in inst.flags:
        moves = any_of(~equal(each.bits, 0) for each in indices)
        for own, condition in owners(run, pointer, inst.type):
            wraps |= moves & condition & ~all_of(own.holds(each, 0) for each in addresses)
    return pointer.with_bits(addresses[-1]).poisoned(wraps)


@TABLE.elementwise("ptrtoint", "ptrtoaddr")
def _to_integer(run: Run, inst: Inst, pointer: Scalar) -> Scalar:
    plain_pointer(run, inst.operands[0].type)
    inspect(run, pointer)
    return Scalar(resized(pointer.bits, inst.type.scalar.bits))


@TABLE.elementwise("inttoptr")
def _from_integer(run: Run, inst: Inst, address: Scalar) -> Scalar:
    run.givens.leave_out("which object an integer points to")
    bits = resized(address.bits, plain_pointer(run, inst.type).bits)
    return Scalar(bits, FALSE, exposed_at(bits))


@TABLE.elementwise("addrspacecast")
def _cast(run: Run, inst: Inst, pointer: Scalar) -> Scalar:
    ends = [plain_pointer(run, each.type) for each in (inst, *inst.operands)]
    if not run.machine.have_same_addresses({each.address_space for each in ends}):
        raise Unsupported("a cast between address spaces")
    run.suspect(equal(pointer.bits, 0), "casts of null")  # null may be valid in just one of them
    if ends[0].address_space:  # which need not have all that the other does
        pointer = pointer.poisoned(unknown(f"is outside {ends[0]}", 1, pointer.origin))
        run.givens.leave_out("which address space an object lies in")
    return pointer


@TABLE.elementwise("llvm.ptrmask")
def _mask(run: Run, inst: Inst, pointer: Scalar, mask: Scalar) -> Scalar:
    plain_pointer(run, inst.type)
    inspect(run, pointer)
    return pointer.with_bits(pointer.bits & mask.bits)


def inspect(run: Run, pointer: Scalar) -> None:
    """The function looks at the address. We know less of the places of objects than a compiler."""
    run.inspected.append((run.is_here, pointer.origin))
    if any(own.freed_at is None for own in run.objects.values()):
        run.givens.leave_out("where objects lie")


def is_dereferenceable(run: Run, pointer: Scalar, type_: Type, size: Term) -> Term:
    def is_there(own: Object) -> Term:
        return ~own.is_popped if own.freed_at is None else less(run.events, own.freed_at)

    return any_of(
        condition & own.holds(pointer.bits, size) & is_there(own)
        for own, condition in owners(run, pointer, type_)
    )


def accessed(run: Run, pointer: Scalar, type_: Type, size: Term, right: int, align: int) -> Scalar:
    """Gives the pointer, which has one value, or else the access is undefined."""
    pointer = run.settle(pointer)
    run.undefined_if(~equal(pointer.bits & align - 1, 0))
    run.undefined_if(~is_dereferenceable(run, pointer, type_, size))
    tag = run.module.expanded(node) if (node := run.inst.attachments.get("tbaa")) else ""
    for own, condition in owners(run, pointer, type_):
        with run.only(condition):
            _permit(run, own, right)
            access = Access(
                run.is_here, own, pointer.bits, size, right == rights.WRITE, tag, run.events
            )
            if not own.is_private:
                _keep_apart(run, access)
                run.accesses.append(access)
                run.givens.spaces.add(plain_pointer(run, type_).address_space)
            elif tag and run.is_output and not run.is_lenient:
                if own.tag not in ("", tag):
                    raise Unsupported("an alloca that is accessed with different !tbaa")
                own.tag = tag
    if not (run.is_lenient or run.machine.have_same_addresses(run.givens.spaces)):
        raise Unsupported("memory in several address spaces")
    if has_valid_null(run, type_):
        run.givens.leave_out("what lies at null")
    return pointer


def _permit(run: Run, own: Object, right: int) -> None:
    if right == rights.WRITE:
        run.undefined_if(~own.is_alive)
    if own.is_local and run.inst.call and run.inst.call.tail in ("tail", "musttail"):
        run.suspect(TRUE, "whose allocas a tail call may use")
    general = rights.of_function(run.entry.signature.attributes).general
    if right & ~(own.rights if own.is_named else general):
        # Constant memory is outside a function's promises, and an argument may point to some.
        if own.is_named and (right == rights.WRITE or own.freed_at is None):
            run.undefined_if(TRUE)
        else:
            run.suspect(TRUE, "which memory it has promised to leave alone")


def _keep_apart(run: Run, new: Access) -> None:
    """What is accessed through a `noalias` argument and written is accessed through no other."""
    for old in run.accesses:
        pair = old.owner, new.owner
        if not (old.writes or new.writes) or old.owner is new.owner:
            continue
        if any(each.is_noalias for each in pair) and not any(each.is_local for each in pair):
            overlap = old.reach & ~are_apart(old.address, old.size, new.address, new.size)
            if any(a.may_escape and not b.is_named for a, b in (pair, pair[::-1])):
                run.suspect(overlap, "which pointers are based on a `noalias` argument")
            else:
                run.undefined_if(overlap)

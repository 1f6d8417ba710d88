"""The flags that allow more results than a formula can list.

With one that has an effect, an operation may also give what some unknown function of its operands
does. The output must then be right for any such function, so it can only keep the source's. What
the flags allow depends on how the operands were computed, so each way has a function of its own.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable

from harness.ir.values import Argument, Constant, Inst, Value
from harness.verify.encoding.rounding import Arithmetic
from harness.verify.langref.names import operation
from harness.verify.smt.floats import negated, rounded
from harness.verify.smt.terms import Term, either, unknown

_SUMS = ("fadd", "fsub", "llvm.fmuladd", "llvm.fma")
_ROUND = (*_SUMS, "fmul", "fdiv", "llvm.sqrt")


def loosened(arithmetic: Arithmetic, inst: Inst, exact: Callable[..., Term]) -> Callable[..., Term]:
    if not (flags := _effective(arithmetic, inst)):
        return exact
    run, format_, name = arithmetic.run, arithmetic.format, operation(inst)
    run.givens.leave_out("all that its fast-math flags allow", is_likely=True)
    kind = f"{name} {flags} {_derivations(arithmetic, inst, flags)}"

    def compute(*operands: Term) -> Term:
        way, result = run.choose_once(8), exact(*operands)
        orders = [operands, operands[::-1]] if name in ("fadd", "fmul") else [operands] * 2
        one, other = (unknown(kind, format_.width, way, *each) for each in orders)
        if not run.is_output:
            for number, rewritten in enumerate(_rewrites(arithmetic, inst, operands), 1):
                result = either(way.bits(number, 1), rewritten, result)
        return either(way.bits(0, 1), format_.number(one & other), result)

    return compute


def _derivations(arithmetic: Arithmetic, inst: Inst, flags: list[str]) -> list[int]:
    """A number for the expression of each operand that the flags may take apart."""
    run, numbers = arithmetic.run, dict[Value, int]()
    if run.callees:  # its arguments may be any expression of the caller's
        return [run.is_output]

    def number(value: Value) -> int:
        if value not in numbers:
            numbers[value] = -1  # for a phi that leads back to itself
            shape: Hashable = value if isinstance(value, Constant) else None
            if isinstance(value, Argument):
                shape = run.environment.function.arguments.index(value)
            elif isinstance(value, Inst):
                shape = operation(value), value.type, frozenset(value.flags), in_order(value)
            numbers[value] = run.givens.shapes.setdefault(shape, len(run.givens.shapes))
        return numbers[value]

    def in_order(own: Inst) -> tuple[int, ...]:
        found = list(map(number, own.operands))
        return tuple(sorted(found) if own.op in ("fadd", "fmul") else found)

    def is_loose(value: Value) -> bool:
        parts = [value, *_earlier(value)] if isinstance(value, Inst) else []
        return any(_has(arithmetic, each, flag) for each in parts for flag in flags)

    found = [number(each) if is_loose(each) else -1 for each in inst.operands]
    return sorted(found) if inst.op in ("fadd", "fmul") else found


def _rewrites(arithmetic: Arithmetic, inst: Inst, operands: tuple[Term, ...]) -> list[Term]:
    """The other results that `arcp` and `contract` allow, as far as we can list them."""
    if inst.op == "fdiv" and "arcp" in arithmetic.flags:
        inverse = rounded("fp_div", arithmetic.format.power(0), operands[1])
        return [rounded("fp_mul", operands[0], inverse)]
    if inst.op not in ("fadd", "fsub") or "contract" not in arithmetic.flags:
        return []
    found, terms = [], [operands[0], negated(operands[1]) if inst.op == "fsub" else operands[1]]
    for place, (value, own) in enumerate(zip(inst.operands, operands)):
        if (
            own.op == "fp_mul"
            and getattr(value, "op", "") == "fmul"
            and _has(arithmetic, value, "contract")
        ):
            factor = own.args[0] if own is terms[place] else negated(own.args[0])
            found.append(rounded("fp_fma", factor, own.args[1], terms[1 - place]))
    return found


def _has(arithmetic: Arithmetic, value: object, flag: str) -> bool:
    return isinstance(value, Inst) and flag in value.flags | arithmetic.run.environment.fast_math


def _effective(arithmetic: Arithmetic, inst: Inst) -> list[str]:
    """Most allow nothing unless an operation that this one depends on has them too."""
    name, flags = operation(inst), arithmetic.flags
    if name not in _ROUND:
        return []
    found = {"afn", "arcp"} & flags if name in ("fdiv", "llvm.sqrt") else set()
    shared = (
        flags & {"reassoc", "arcp", "contract"} if name in _SUMS else flags & {"reassoc", "arcp"}
    )
    earlier = _earlier(inst) if shared else []
    is_callee = bool(arithmetic.run.callees)  # then we cannot see where its operands come from
    for flag in shared:
        if is_callee or any(
            _has(arithmetic, each, flag) and _takes_part(each, flag) for each in earlier
        ):
            found.add(flag)
    if name == "llvm.fma" and "reassoc" in flags:  # it is two operations
        found.add("reassoc")
    if node := inst.attachments.get("fpmath"):
        found.add(arithmetic.run.module.expanded(node))
    return sorted(found)


def _takes_part(inst: Inst, flag: str) -> bool:
    if flag == "reassoc":
        return operation(inst) in _ROUND or inst.op in ("fptrunc", "fpext") or bool(inst.call)
    is_doubling = inst.op == "fadd" and inst.operands[0] is inst.operands[1]
    return inst.op == "fdiv" if flag == "arcp" else inst.op == "fmul" or is_doubling


def _earlier(inst: Inst) -> list[Inst]:
    found = list(seen := dict.fromkeys(each for each in inst.operands if isinstance(each, Inst)))
    for each in found:
        new = [own for own in each.operands if isinstance(own, Inst) and own not in seen]
        seen |= dict.fromkeys(new)
        found += dict.fromkeys(new)
    return found

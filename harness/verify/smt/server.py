"""Bitwuzla, in a process of its own. It reads a query on each line, and answers on one.

A query lists its terms, each after its operands. It imports nothing of ours, so as to start fast.
"""

from __future__ import annotations

import json
import resource
import sys
from contextlib import suppress
from typing import Any

from bitwuzla import Bitwuzla, Kind, Option, Options, RoundingMode, TermManager

MEMORY = 4 << 30  # bytes
_CONNECTIVES = {"bv_and": "and", "bv_or": "or", "bv_xor": "xor", "bv_not": "not"}
_TAKE_ANY_SORT = {"equal", "ite", "forall", "exists", "apply", *_CONNECTIVES}


class Translation:
    """Our vectors of one bit become its truth values, on which it simplifies more."""

    def __init__(self, nodes: list[Any]) -> None:
        self.manager = TermManager()
        self.terms: list[Any] = []
        self.definitions: list[Any] = []
        self._functions: dict[object, Any] = {}
        for op, sort, operands, detail in nodes:
            term = self._term(op, self._sort(*sort), [self.terms[n] for n in operands], detail)
            if sort == [0, 1] and term.sort().is_bv():
                term = self._make("equal", term, self.manager.mk_bv_one(term.sort()))
            self.terms.append(term)

    def _sort(self, exponent: int, width: int) -> Any:
        if exponent:
            return self.manager.mk_fp_sort(exponent, width)
        return self.manager.mk_bv_sort(width) if width > 1 else self.manager.mk_bool_sort()

    def _make(self, op: str, *operands: Any) -> Any:
        return self.manager.mk_term(Kind[op.upper()], list(operands))

    def _term(self, op: str, sort: Any, operands: list[Any], detail: Any) -> Any:
        manager = self.manager
        if op == "value" and sort.is_bool():
            return manager.mk_true() if detail == "1" else manager.mk_false()
        if op == "value":
            return manager.mk_bv_value(sort, detail, 16)
        if op == "bound":
            return manager.mk_var(sort)
        if not operands:
            return manager.mk_const(sort)
        if op == "apply":
            return self._make(op, self._function(detail, sort, operands), *operands)
        if op == "float_bits":
            return self._bits_of(*operands)
        if op not in _TAKE_ANY_SORT:
            operands = list(map(self._as_vector, operands))
        modes = [manager.mk_rm_value(RoundingMode[each]) for each in detail if type(each) is str]
        kind = Kind[(_CONNECTIVES.get(op, op) if sort.is_bool() else op).upper()]
        return manager.mk_term(kind, modes + operands, [n for n in detail if type(n) is int])

    def _as_vector(self, term: Any) -> Any:
        if not term.sort().is_bool():
            return term
        bit = self.manager.mk_bv_sort(1)
        return self._make("ite", term, self.manager.mk_bv_one(bit), self.manager.mk_bv_zero(bit))

    def _function(self, name: str, sort: Any, operands: list[Any]) -> Any:
        domain = [each.sort() for each in operands]
        if (key := (name, sort, *domain)) not in self._functions:
            self._functions[key] = self.manager.mk_const(self.manager.mk_fun_sort(domain, sort))
        return self._functions[key]

    def _bits_of(self, number: Any, nan: Any) -> Any:
        """It has no such operation, so they are the bits from which the number comes."""
        if number not in self._functions:
            self._functions[number] = bits = self.manager.mk_const(nan.sort())
            sizes = [number.sort().fp_exp_size(), number.sort().fp_sig_size()]
            decoded = self.manager.mk_term(Kind.FP_TO_FP_FROM_BV, [bits], sizes)
            self.definitions.append(self._make("equal", decoded, number))
        return self._make("ite", self._make("fp_is_nan", number), nan, self._functions[number])


def answer(query: dict[str, Any]) -> dict[str, Any]:
    """The solver asks at fixed points of its search whether to go on. We count those as work."""
    translation, options, work = Translation(query["terms"]), Options(), 0
    options.set(Option.PRODUCE_MODELS, True)
    options.set(Option.ABSTRACTION, False)  # with it, a wrong magic number takes far longer to find

    def must_stop() -> bool:
        nonlocal work
        work += 1
        return bool(work > query["work"])

    solver = Bitwuzla(translation.manager, options)
    solver.configure_terminator(must_stop)
    solver.assert_formula(translation.terms[query["formula"]], *translation.definitions)
    result, values = str(solver.check_sat()), []
    for number in query["wanted"] if result == "sat" else ():
        value = solver.get_value(translation.terms[number]).value(16)
        values.append(value if isinstance(value, str) else str(int(value)))
    return {"result": result, "values": values, "work": work}


if __name__ == "__main__":
    with suppress(ValueError):  # the limit is lower already, or the system has none
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)

"""Asks the solver whether a formula can be true, within a budget of work."""

from __future__ import annotations

import atexit
import json
import os
import select
import subprocess
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from harness.verify.smt.terms import FALSE, TRUE, Obstacle, OutOfWork, Term, parts

Model = Mapping[Term, int]

SERVER = [sys.executable, "-P", str(Path(__file__).with_name("server.py"))]
# Only a solver that hangs meets this limit: a unit of work takes about a hundredth as long.
SECONDS_FOR_A_UNIT, LEAST_SECONDS = 0.001, 60
_GATES_FOR_A_UNIT = 10  # which it builds before it begins to count
_GATES_FOR_A_WEIGHT, _QUANTIFIER_WEIGHT = 20_000, 40
_QUERY_WORK = 20  # so that a budget also ends a run of easy queries
# How many gates an operation needs for each pair of bits. Any other needs a few for each bit.
_QUADRATIC = {"bv_mul": 5, "bv_umul_overflow": 1, "bv_smul_overflow": 5}
_QUADRATIC |= dict.fromkeys(("bv_udiv", "bv_urem", "bv_sdiv", "bv_srem"), 10)
_QUADRATIC |= {"fp_add": 3, "fp_mul": 5, "fp_fma": 15, "fp_div": 20, "fp_sqrt": 60}


class Failed(Obstacle):
    """The solver has crashed or hung."""


class Solver:
    def __init__(self, work: int) -> None:
        self.whole = self.work = work  # the second is what is left

    def can_hold(self, formula: Term) -> bool:
        return formula is TRUE or self.model(formula) is not None

    def model(self, formula: Term, wanted: Iterable[Term] = ()) -> Model | None:
        """Values of the wanted terms for which it is true, or None if it never is."""
        if formula is FALSE:
            return None
        asked = list(dict.fromkeys(wanted))
        terms = parts([formula, *asked])
        _check_quantifiers(terms)
        self.work -= _QUERY_WORK
        gates = sum(map(_gates, parts([formula])))
        if gates > self.work * _GATES_FOR_A_UNIT:
            raise OutOfWork
        # It takes longer over each step in a large formula, and much longer with quantifiers.
        weight = 1 + gates // _GATES_FOR_A_WEIGHT
        weight *= _QUANTIFIER_WEIGHT if any(term.op == "forall" for term in terms) else 1
        place = {term: number for number, term in enumerate(terms)}
        query = {
            "terms": [[t.op, t.sort, [place[a] for a in t.args], _detail(t)] for t in terms],
            "formula": place[formula],
            "wanted": [place[term] for term in asked],
            "work": self.work // weight,
        }
        reply = PROCESS.ask(query, max(self.work * SECONDS_FOR_A_UNIT, LEAST_SECONDS))
        self.work -= reply["work"] * weight
        if reply["result"] == "sat":
            return {term: int(digits, 16) for term, digits in zip(asked, reply["values"])}
        if reply["result"] == "unsat" and self.work >= 0:
            return None
        raise OutOfWork


def _gates(term: Term) -> int:
    width = max(each.width for each in (term, *term.args))
    if term.op in ("value", "bv_extract", "bv_concat"):
        return 0
    return _QUADRATIC[term.op] * width * width if term.op in _QUADRATIC else width


def _detail(term: Term) -> Any:
    return f"{term.detail:x}" if term.op == "value" else term.detail if term.args else ()


def _check_quantifiers(terms: Iterable[Term]) -> None:
    """The bits of a float are a variable of the whole query, so they cannot follow a bound one."""
    is_bound: set[Term] = set()
    for term in terms:
        if term.op == "float_bits" and term.args[0] in is_bound:
            raise OutOfWork
        if term.op == "bound" or not is_bound.isdisjoint(term.args):
            is_bound.add(term)


class _Process:
    """Started when it is first needed, and again after it has failed."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None

    def ask(self, query: dict[str, Any], seconds: float) -> Any:
        if not self._child:
            pipe = subprocess.PIPE
            self._child = subprocess.Popen(
                SERVER, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            )
        assert self._child.stdin and self._child.stdout
        reply = None
        try:
            with suppress(BrokenPipeError, json.JSONDecodeError):
                self._child.stdin.write(json.dumps(query).encode() + b"\n")
                self._child.stdin.flush()
                if select.select([self._child.stdout], [], [], seconds)[0]:
                    reply = json.loads(self._child.stdout.readline())
        finally:
            if reply is None:
                self.stop()
        if reply is None:
            raise Failed("the solver has crashed or hung")
        return reply

    def stop(self) -> None:
        if child := self._child:
            self._child = None
            child.kill()
            with suppress(BrokenPipeError), child:
                pass

    def disown(self) -> None:
        """After a fork, the solver is the parent's."""
        if child := self._child:
            self._child, child.returncode = None, 0


PROCESS = _Process()
atexit.register(PROCESS.stop)
os.register_at_fork(after_in_child=PROCESS.disown)

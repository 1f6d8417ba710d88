"""Looks back from each instruction, along every path, for one that it may not follow so soon."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from harness.verify.targets.amdgpu.hazards.rules import Rule, rules_for
from harness.verify.targets.amdgpu.hazards.uses import (
    WAIT_FOR_VECTOR_ALU,
    drains_vector_alu,
    is_vector_alu,
    uses,
)
from harness.verify.targets.amdgpu.listing import Code
from harness.verify.targets.amdgpu.processors import Processor
from harness.verify.targets.amdgpu.syntax import EXEC, Instruction, Register

_ENTRY = -1
_AFTER_SOURCES, _BETWEEN_SOURCES = 4, 2  # vector instructions, over which they are forwarded


class _Trail(NamedTuple):
    position: int
    unmade: frozenset[Register]  # the sources whose instructions lie further back
    left: int = _AFTER_SOURCES
    has_changed: bool = False  # EXEC, before the newest source was made


def faults(code: Code, processor: Processor, is_callable: bool, is_compute: bool) -> Iterator[str]:
    search = _Search(code, is_callable)
    exposed = [_exposure(inst, processor, is_compute) for inst in code.instructions]
    for rule in _rules(processor, is_compute):
        for number, keys in ((n, own[rule]) for n, own in enumerate(exposed) if rule in own):
            for earlier, passed in search.causes(rule, number, keys):
                remedy = rule.remedy or f"s_nop {rule.clocks[0].limit - passed - 1}"
                first, second = code.instructions[earlier], code.instructions[number]
                yield f"'{second.text}' needs an '{remedy}' after '{first.text}'"
    if processor.generation == 11 and processor.lanes == 64:
        for number, inst in enumerate(code.instructions):
            if search.is_partly_forwarded(number):
                yield f"'{inst.text}' needs an '{WAIT_FOR_VECTOR_ALU}', as EXEC has just changed"


@cache
def _rules(processor: Processor, is_compute: bool) -> list[Rule]:
    return list(rules_for(processor, is_compute))


@lru_cache(maxsize=8192)
def _exposure(inst: Instruction, processor: Processor, is_compute: bool) -> dict[Rule, set[object]]:
    """The hazards in which it can be the second instruction, with their keys."""
    found = ((rule, rule.second(inst)) for rule in _rules(processor, is_compute))
    return {rule: set(keys) for rule, keys in found if keys}


class _Search:
    def __init__(self, code: Code, is_callable: bool) -> None:
        self._instructions, self._is_callable = code.instructions, is_callable
        self._before: dict[int, list[int]] = defaultdict(list, {0: [_ENTRY]})
        self._firsts: dict[Rule, tuple[list[set[object]], set[object]]] = {}
        for number, inst in enumerate(code.instructions):
            if not re.match("s_(branch|setpc|endpgm)", inst.name):
                self._before[number + 1].append(number)
            if "branch" in inst.name and inst.operands and inst.operands[0].text in code.labels:
                self._before[code.labels[inst.operands[0].text]].append(number)

    def causes(self, rule: Rule, position: int, keys: set[object]) -> Iterator[tuple[int, int]]:
        """Each instruction that starts the hazard for one of the keys, with its age."""
        if rule not in self._firsts:
            own = [set(rule.first(inst)) for inst in self._instructions]
            self._firsts[rule] = own, set().union(*own)
        firsts, anywhere = self._firsts[rule]
        is_inherited = rule.is_inherited and self._is_callable
        if keys.isdisjoint(anywhere) and not is_inherited:
            return
        work = [(earlier, (0,) * len(rule.clocks)) for earlier in self._before[position]]
        seen = set(work)
        for earlier, ages in work:
            if earlier == _ENTRY:
                yield from [(earlier, 0)] * is_inherited
                continue
            inst = self._instructions[earlier]
            if (met := keys & firsts[earlier]) and self._is_primed(rule, earlier, met):
                yield earlier, ages[0] if ages else 0
            ages = tuple(age + clock.ticks(inst) for age, clock in zip(ages, rule.clocks))
            if all(age < clock.limit for age, clock in zip(ages, rule.clocks)):
                new = {(each, ages) for each in self._before[earlier]} - seen
                seen |= new
                work += sorted(new)

    def _is_primed(self, rule: Rule, position: int, met: set[object]) -> bool:
        if not (earlier := rule.primed_by):
            return True
        wanted = rule.priming_keys(met)
        if rule.primes_itself and set(wanted) & set(earlier.first(self._instructions[position])):
            return True
        return next(self.causes(earlier, position, set(wanted)), None) is not None

    def is_partly_forwarded(self, position: int) -> bool:
        """Whether one source was made just before EXEC changed, and another just after."""
        inst = self._instructions[position]
        sources = frozenset(each for each in uses(inst).reads if each[0] == "v")
        if not is_vector_alu(inst) or len(sources) < 2:
            return False
        work = [_Trail(earlier, sources) for earlier in self._before[position]]
        for trail in work:
            earlier = self._instructions[trail.position]
            if trail.position == _ENTRY or drains_vector_alu(earlier):
                continue
            if is_vector_alu(earlier):
                is_made = bool(made := trail.unmade & uses(earlier).writes)
                if is_made and trail.has_changed:
                    return True
                is_newest = is_made and trail.unmade == sources
                left = _BETWEEN_SOURCES if is_newest else trail.left - 1
                trail = trail._replace(unmade=trail.unmade - made, left=left)
            elif trail.unmade != sources and ("s", EXEC) in uses(earlier).writes:
                trail = trail._replace(has_changed=True)
            steps = (trail._replace(position=each) for each in self._before[trail.position])
            work += [each for each in steps if each.left >= 0 and each not in work]
        return False

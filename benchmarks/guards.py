"""Takes the guards of our rules away, one at a time, and counts how many the gate misses.

usage: python benchmarks/guards.py [--every=N] [RULE PATTERN...]

A guard is one term of a condition, in a rule or in a function of its file that it calls. Its own
tests are the functions whose output changes without it. They are set aside, and the gate's fuzzing
gets the rest. A lost guard makes wrong code possible if that finds a fault, or one of its own tests
shows one, or a search that is twice as long does; else "no fault known". It is "caught
elsewhere" if only the neighbours of another rule show the fault, which turns the gate red as well.
"""

import ast
import copy
import fnmatch
import sys
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from harness.backend import all_rules
from harness.cache import Cache
from harness.dialects import dialect_of
from harness.dialects.format import CheckFormat
from harness.files import decode
from harness.fuzz import plans, rounds
from harness.runner.discovery import discover
from harness.runner.lit_adapter import Lit
from harness.runner.parallel import in_parallel

ROOT = Path(__file__).parents[1]
DEEPER, TARGET = 2, 0.9
MOST_FILES = 2  # that are searched for a guard's own tests: those in which its rule fires most
NEAR_MISSES = "near-misses.ll"  # is searched too: a rule may fire there only without its guard
SOURCES = []


class Guard(NamedTuple):
    module: str
    function: str
    rules: tuple[str, ...]
    line: int
    text: str
    without: ast.FunctionDef


def terms(test, is_refusal):
    """Each term, with the value that makes it guard nothing."""
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or if is_refusal else ast.And):
        for value in test.values:
            yield from terms(value, is_refusal)
    elif isinstance(test, ast.UnaryOp) and isinstance(test.operand, ast.BoolOp):
        yield from terms(test.operand, not is_refusal)
    elif not any(isinstance(node, ast.NamedExpr) for node in ast.walk(test)):
        yield test, not is_refusal


def is_no(node):
    return node is None or (isinstance(node, ast.Constant) and node.value in (None, False))


def conditions(function):
    for node in ast.walk(function):
        if isinstance(node, ast.match_case) and node.guard:
            yield from terms(node.guard, False)
        elif isinstance(node, ast.IfExp) and (is_no(node.body) or is_no(node.orelse)):
            yield from terms(node.test, is_no(node.body))
        elif isinstance(node, ast.If) and isinstance(last := node.body[-1], ast.Return):
            yield from terms(node.test, is_no(last.value))


def lacking(function, term, value):
    class Remover(ast.NodeTransformer):
        def visit(self, node):
            return ast.Constant(value) if node is twin else self.generic_visit(node)

    new, twin = copy.deepcopy((function, term))
    new.decorator_list = []
    return ast.fix_missing_locations(Remover().visit(new))


def guards():
    rules = {rule.name for rule in all_rules()}
    for name, module in sorted(sys.modules.items()):
        if not name.startswith("harness.backend."):
            continue
        tree = ast.parse(Path(module.__file__).read_text())
        functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
        for function in functions.values():
            users = tuple(
                rule
                for rule in functions
                if rule in rules
                and (rule == function.name or f"{function.name}(" in ast.unparse(functions[rule]))
            )
            for term, value in conditions(function) if users else ():
                without = lacking(function, term, value)
                yield Guard(name, function.name, users, term.lineno, ast.unparse(term), without)


def compiled(source):
    return source.bench.call.again()


def listings(call):
    output = decode(call.output or b"")
    return {
        each.name: each.listing
        for each in dialect_of(output).pieces(output, CheckFormat(()), "amdgcn")
    }


def has_fault(some_rounds):
    tried = (each for round_ in some_rounds for each in rounds.attempts(round_))
    return any(result.fate.is_fault for _, result, _ in tried)


def outcome(guard):
    def firings(source):
        return sum(not set(guard.rules).isdisjoint(own) for own in source.bench.call.fired.values())

    by_file = Counter()
    for source in SOURCES:
        by_file[source.path] += firings(source)
    homes = {path for path, count in by_file.most_common(MOST_FILES) if count}
    programs = {source.bench.call.command.program for source in SOURCES if firings(source)}
    kin = [each for each in SOURCES if each.bench.call.command.program in programs]
    homes |= {each.path for each in kin if each.path.name == NEAR_MISSES}
    gate = [each for rule in guard.rules for each in plans.for_the_gate(SOURCES, rule)]
    seeded = {each.place for each in gate}
    examined = [each for each in SOURCES if each.path in homes or each.place in seeded]

    module, namespace = sys.modules[guard.module], {}
    function = getattr(module, guard.function)
    exec(
        compile(ast.Module([guard.without], []), module.__file__, "exec"),
        dict(vars(module)),
        namespace,
    )
    intact, function.__code__ = function.__code__, namespace[guard.function].__code__
    try:
        return _without(guard, examined, kin)
    finally:
        function.__code__ = intact


def own_tests(sources):
    """For each call, the functions whose output has changed; `None` if one no longer compiles."""
    changed = []
    for source in sources:
        before, after = BEFORE[source.place, source.bench.call.site], compiled(source)
        if after.status:
            return None
        texts = listings(after).items()
        changed.append((source, [n for n, t in texts if n in source.functions and before[n] != t]))
    return changed


def gate_rounds(changed, rules):
    own = {(source.path, name) for source, names in changed for name in names}
    rest = [
        each._replace(
            functions={n: kept for n, kept in each.functions.items() if (each.path, n) not in own}
        )
        for each in SOURCES
    ]
    return (each for rule in rules for each in plans.for_the_gate(rest, rule))


def can_go_wrong(guard, changed):
    for source, names in changed:
        results = source.bench.results(list(map(source.bench.parts.function, names[:8])))
        if any(result.fate.is_fault for result in results):
            return True
    budget = DEEPER * plans.RULE_BUDGET // len(guard.rules)
    return has_fault(
        r for rule in guard.rules for r in plans.limited(plans.for_rule(SOURCES, rule, 1), budget)
    )


def _without(guard, examined, sources):
    """The cheap steps come first: the whole gate's fuzzing takes a minute."""
    if (changed := own_tests(examined)) is None:
        return "breaks its tests"
    if has_fault(gate_rounds(changed, guard.rules)):
        return "caught"
    if not can_go_wrong(guard, changed):
        return "no fault known"
    if (changed := own_tests(sources)) is None:
        return "breaks its tests"
    own = [rules for each in sources for rules in each.bench.call.fired.values()]
    company = Counter(rule for rules in own if {*rules} & {*guard.rules} for rule in rules)
    others = sorted({*chain(*own)} - {*guard.rules}, key=lambda rule: (-company[rule], rule))
    return "caught elsewhere" if has_fault(gate_rounds(changed, others)) else "missed"


BEFORE = {}


def main(words):
    step = int(words.pop(0).partition("=")[2]) if "".join(words).startswith("--every=") else 1
    for test in discover(Lit(), [str(ROOT / "tests")]).tests:
        SOURCES.extend(plans.sources_in(test, 20, Cache.of_user())[0])
    for source in SOURCES:
        BEFORE[source.place, source.bench.call.site] = listings(compiled(source))
    chosen = [g for g in guards() if any(fnmatch.filter(g.rules, p) for p in words or ["*"])][
        ::step
    ]
    counts = Counter()
    for guard, verdict in zip(chosen, in_parallel(outcome, chosen, "Taking guards away")):
        counts[verdict] += 1
        print(f"{verdict:17}{guard.function}:{guard.line}: {guard.text}", flush=True)
    caught = counts["caught"] + counts["caught elsewhere"]
    share = caught / (caught + counts["missed"] or 1)
    print(f"{dict(counts)}; the gate catches {share:.1%} of those that make wrong code possible")
    return share < TARGET


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

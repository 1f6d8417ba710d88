"""Takes the guards of our rules away, one at a time, and counts how many the gate misses.

usage: python benchmarks/guards.py [--every=N] [RULE PATTERN...]

A guard is one term of a condition, in a rule or in a function of its file that it calls. Its own
tests are the functions whose output changes without it. They are set aside, and the gate's fuzzing
gets the rest. A lost guard makes wrong code possible if that finds a fault, or one of its own tests
shows one, or a search that is twice as long does; else "no fault known". It is "caught
elsewhere" if only the neighbours of another rule show the fault, which turns the gate red as well.

Each guard reports when it objects, as a rule does when it fires. Where it never objects, its loss
changes nothing, so those tests and neighbours are not tried again.
"""

import ast
import fnmatch
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.backend import all_rules
from harness.backend.rules import Switchboard
from harness.cache import Cache, Notes
from harness.commands import compiler
from harness.dialects import dialect_of, llvm_ir
from harness.dialects.format import CheckFormat
from harness.files import decode, encode
from harness.fuzz import plans, rounds
from harness.runner import resident
from harness.runner.discovery import discover
from harness.runner.lit_adapter import Lit
from harness.runner.parallel import in_parallel

ROOT = Path(__file__).parents[1]
DEEPER, TARGET = 2, 0.9
RULES = sorted(rule.name for rule in all_rules())
SOURCES = []
OBJECTIONS = []  # for each source: by guard, the functions in which it objects
PLAYED = {}  # by seed, each round of the gate with all guards in place


class Guard(NamedTuple):
    name: str
    function: str
    rules: tuple[str, ...]
    line: int
    text: str


class Played(NamedTuple):
    count: int
    objectors: set[str]
    verdicts: dict[str, object]


class Watch(Switchboard):
    """The switchboard of the compiler that is running, and the guard that it lacks."""

    current = None
    lost = ""

    def __init__(self):
        super().__init__()
        Watch.current = self


def watched(name, value, harmless):
    if bool(value) == harmless:
        return value
    Watch.current.on_fire(name, Watch.current.function)
    return harmless if name == Watch.lost else value


def lose(name):
    Watch.lost = name
    resident.allow()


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


def watch(module, function, names):
    """Passes each of these terms through `watched`. `names` has its name and harmless value."""

    class Wrapper(ast.NodeTransformer):
        def visit(self, node):
            self.generic_visit(node)
            if node not in names:
                return node
            name, harmless = map(ast.Constant, names[node])
            return ast.Call(ast.Name("_watched", ast.Load()), [name, node, harmless], [])

    function.decorator_list, namespace = [], {}
    tree = ast.Module([ast.fix_missing_locations(Wrapper().visit(function))], [])
    exec(compile(tree, module.__file__, "exec"), dict(vars(module)), namespace)
    module._watched = watched
    getattr(module, function.name).__code__ = namespace[function.name].__code__


def watch_all_guards():
    compiler.Switchboard, found = Watch, []
    for name, module in sorted(sys.modules.items()):
        if not name.startswith("harness.backend."):
            continue
        tree = ast.parse(Path(module.__file__).read_text())
        functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
        rules = {name: ast.unparse(node) for name, node in functions.items() if name in RULES}
        for function in functions.values():
            users = tuple(rule for rule, text in rules.items() if f"{function.name}(" in text)
            names = {}
            for term, harmless in conditions(function) if users else ():
                names[term] = (guard := f"guard{len(found)}"), harmless
                found.append(Guard(guard, function.name, users, term.lineno, ast.unparse(term)))
            if names:
                watch(module, function, names)
    return found


def objections(source):
    found = defaultdict(list)
    for function, names in source.bench.call.again().fired.items():
        for name in names:
            found[name].append(function)
    return found


def attempts(round_, verdicts, on_call=None):
    bench = replace(round_.bench, cache=verdicts, on_call=on_call)
    return (result for _, result, _ in rounds.attempts(replace(round_, bench=bench)))


def intact(round_):
    verdicts, calls = Notes(ROOT), []
    assert not any(result.fate.is_fault for result in attempts(round_, verdicts, calls.append))
    fired = {name for call in calls for names in call.fired.values() for name in names}
    return Played(round_.count, fired, verdicts.used)


def has_fault(guard, round_):
    known = PLAYED.get(round_.seed)
    if known and known.count >= round_.count and guard.name not in known.objectors:
        return False
    verdicts = Notes(ROOT, earlier=known.verdicts if known else {})
    return any(result.fate.is_fault for result in attempts(round_, verdicts))


def listings(source, functions):
    """None if they do not compile."""
    call = source.bench.call
    call = call.again(source=encode(llvm_ir.with_only(functions, llvm_ir.as_text(call.input))))
    if call.status:
        return None
    pieces = dialect_of(output := decode(call.output)).pieces(output, CheckFormat(()), "amdgcn")
    return {each.name: each.listing for each in pieces}


def own_tests(guard):
    """For each call, the functions whose output changes; `None` if one no longer compiles."""
    met = [(s, own[guard.name]) for s, own in zip(SOURCES, OBJECTIONS) if guard.name in own]
    lose("")
    earlier, changed = [listings(*each) for each in met], []
    lose(guard.name)
    for (source, functions), before in zip(met, earlier):
        if (after := listings(source, functions)) is None:
            return None
        names = [name for name in after if name in source.functions]
        changed.append((source, [name for name in names if before[name] != after[name]]))
    return changed


def gate_rounds(changed):
    own = {(source.path, name) for source, names in changed for name in names}
    rest = [
        each._replace(
            functions={n: kept for n, kept in each.functions.items() if (each.path, n) not in own}
        )
        for each in SOURCES
    ]
    return plans.for_the_gate(rest, RULES)


def can_go_wrong(guard, changed):
    for source, names in changed:
        results = source.bench.results(list(map(source.bench.parts.function, names[:8])))
        if any(result.fate.is_fault for result in results):
            return True
    budget = DEEPER * plans.RULE_BUDGET // len(guard.rules)
    more = (
        r for rule in guard.rules for r in plans.limited(plans.for_rule(SOURCES, rule, 1), budget)
    )
    return any(has_fault(guard, replace(r, shares={guard.name: r.count})) for r in more)


def outcome(guard):
    """The cheap steps come first."""
    if (changed := own_tests(guard)) is None:
        return "breaks its tests"
    gate = gate_rounds(changed)
    if any(has_fault(guard, each) for each in gate if each.shares.keys() & guard.rules):
        return "caught"
    if not can_go_wrong(guard, changed):
        return "no fault known"
    others = [each for each in gate if not each.shares.keys() & guard.rules]
    others.sort(key=lambda each: each.seed not in PLAYED)
    return "caught elsewhere" if any(has_fault(guard, each) for each in others) else "missed"


def main(words):
    step = int(words.pop(0).partition("=")[2]) if "".join(words).startswith("--every=") else 1
    for test in discover(Lit(), [str(ROOT / "tests")]).tests:
        SOURCES.extend(plans.sources_in(test, 20, Cache())[0])
    guards, gate = watch_all_guards(), plans.for_the_gate(SOURCES, RULES)
    OBJECTIONS.extend(in_parallel(objections, SOURCES, "Compiling the tests"))
    played = list(in_parallel(intact, gate, "Trying neighbours"))
    PLAYED.update(zip((each.seed for each in gate), played))
    chosen = [g for g in guards if any(fnmatch.filter(g.rules, p) for p in words or ["*"])][::step]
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

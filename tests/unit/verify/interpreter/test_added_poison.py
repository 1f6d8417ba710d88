"""One promise is added to a right output, or one `freeze` dropped.

What the judge lets pass must be harmless. The oracle is a second interpreter, for four-bit
integers, that tries every input and every choice of a `freeze`.
"""

import operator
import random
from collections import Counter
from itertools import product

from verifying import AGREES, DIFFERS, refines

POISON, UNDEFINED = None, "undefined"
VALUES = range(16)
OPS = {
    "add": (operator.add, ["nuw", "nsw"]),
    "sub": (operator.sub, ["nuw", "nsw"]),
    "mul": (operator.mul, ["nuw", "nsw"]),
    "shl": (operator.lshift, ["nuw", "nsw"]),
    "lshr": (operator.rshift, ["exact"]),
    "or": (operator.or_, ["disjoint"]),
    "and": (operator.and_, []),
}
# Those of the argument, of the loaded value and of the result.
LIMITS = {"%a": "noundef range", "%b": "noundef range", "ret": "noundef range"}


def signed(number):
    return number - 16 * (number > 7)


def compute(op, flag, a, b):
    if POISON in (a, b) or (op in ("shl", "lshr") and b > 3):
        return POISON
    apply = OPS[op][0]
    is_broken = {
        "": False,
        "nuw": apply(a, b) not in VALUES,
        "nsw": apply(signed(a), b if "sh" in op else signed(b)) not in range(-8, 8),
        "exact": op == "lshr" and a % (1 << b) != 0,
        "disjoint": a & b != 0,
    }[flag]
    return POISON if is_broken else apply(a, b) % 16


def limited(value, limit):
    if limit == "noundef":
        return UNDEFINED if value is POISON else value
    return POISON if limit == "range" and value is not POISON and value >= 12 else value


def outcomes(steps, limits, a, b):
    found = set()
    for choice in VALUES:
        values = {"%a": limited(a, limits.get("%a")), "%b": limited(b, limits.get("%b"))}
        if UNDEFINED in values.values():
            return {UNDEFINED}
        for number, (op, flag, x, y) in enumerate(steps):
            x, y = values.get(x, x), values.get(y, y)
            if op in OPS:
                values[f"%v{number}"] = compute(op, flag, x, y)
            else:
                values[f"%v{number}"] = choice if op == "freeze" and x is POISON else x
        found.add(limited(values[f"%v{len(steps) - 1}"], limits.get("ret")))
    return found


def is_harmless(steps, mutant):
    for a, b in product([*VALUES, POISON], repeat=2):
        allowed, actual = outcomes(steps, {}, a, b), outcomes(*mutant, a, b)
        if UNDEFINED in actual or not (POISON in allowed or actual <= allowed):
            return False
    return True


def text(steps, limits):
    attribute = {None: "", "noundef": "noundef", "range": "range(i8 0, 12)"}
    metadata = {None: "", "noundef": ", !noundef !{}", "range": ", !range !{i8 0, i8 12}"}
    result, argument = attribute[limits.get("ret")], attribute[limits.get("%a")]
    lines = [
        f"define {result} i4 @f(i4 {argument} %a, ptr %p) {{",
        f"%b = load i4, ptr %p{metadata[limits.get('%b')]}",
    ]
    for number, (op, flag, x, y) in enumerate(steps):
        forms = {"freeze": f"freeze i4 {x}", "copy": f"bitcast i4 {x} to i4"}
        lines.append(f"%v{number} = " + forms.get(op, f"{op} {flag} i4 {x}, {y}"))
    return "\n".join([*lines, f"ret i4 %v{len(steps) - 1} }}"]).replace("i8", "i4")


def program(rng):
    steps, names = [], ["%a", "%b"]
    frozen = rng.randrange(4)
    for number in range(4):
        op = "freeze" if number == frozen else rng.choice(list(OPS))
        steps.append((op, "", names[-1], rng.choice([*names, 1, 2, 3, 7])))
        names.append(f"%v{number}")
    return steps


def mutants(steps):
    for number, (op, _, x, y) in enumerate(steps):
        changes = [(op, flag) for flag in OPS[op][1]] if op in OPS else [("copy", "")]
        for change in changes:
            yield [*steps[:number], (*change, x, y), *steps[number + 1 :]], {}
    for place, limits in LIMITS.items():
        yield from ((steps, {place: limit}) for limit in limits.split())


def test_added_poison_is_caught_or_harmless(fuzz_scale):
    rng, counts = random.Random(0), Counter()
    while counts.total() < 150 * fuzz_scale:
        steps = program(rng)
        if refines(source := text(steps, {}), source).verdict.value != AGREES:
            continue
        for mutant in mutants(steps):
            verdict = refines(source, text(*mutant)).verdict.value
            assert verdict != AGREES or is_harmless(steps, mutant), text(*mutant)
            counts[verdict] += 1
    print(counts)
    assert counts[DIFFERS] > counts[AGREES] > 0

"""One change to an output that agrees must be caught: it must turn the gate red."""

import re
from random import Random

from mlir_cases import STRUCTURED, judged, opt

from harness.verify.verdicts import Verdict

KINDS = ["addi subi muli xori", "divui divsi remsi remui", "minsi maxsi", "extsi extui"]
KINDS += ["index_cast index_castui", "slt sle sgt sge ult ugt eq ne", "andi ori"]
VALUE = re.compile(r"%[\w-]+")


def changes(line, earlier):
    """Of an operation, an operand, a constant or a bound. Many are no valid MLIR."""
    start = line.find(" = ") + 1
    head, (body, colon, types) = line[:start], line[start:].partition(" : ")
    for found in re.finditer(r"%[\w-]+|(?<![\w#^<])-?\d+\b|\w+", body):
        word = found[0]
        others = [each for kind in map(str.split, KINDS) if word in kind for each in kind]
        if word[0] == "%":
            others = earlier[-6:]
        elif re.fullmatch(r"-?\d+", word):
            others = [str(int(word) + 1), str(int(word) - 1)]
        for other in (each for each in others if each != word):
            yield head + body[: found.start()] + other + body[found.end() :] + colon + types


def mutants(output):
    lines, earlier = output.split("\n"), []
    for number, line in enumerate(lines):
        if not re.match(r"\s*(func\.func|\^|module|memref.(global|prefetch))", line):
            for new in changes(line, earlier):
                yield new.strip(), "\n".join([*lines[:number], new, *lines[number + 1 :]])
        earlier += VALUE.findall(
            line.partition(" = ")[0] if " = " in line else line * ("(%" in line)
        )


def valid(candidates):
    """All at once: the tool prints nothing for a part that it refuses."""
    text = "\n// -----\n".join(mutant for _, mutant in candidates)
    parts = opt(text, "--split-input-file", check=False).split("// -----\n")
    return [each for each, part in zip(candidates, parts, strict=True) if part.strip()]


def test_mutants_are_caught(mlir_opt, fuzz_scale):
    chance, survivors, total = Random(0), [], 0
    for name, source in STRUCTURED.items():
        output = opt(source, *re.findall(r"// pass: (\S+)", source))
        assert judged(source, output, proof_budget=0)[name].verdict is Verdict.AGREES, name
        candidates = list(mutants(output))
        chance.shuffle(candidates)
        for line, mutant in valid(candidates[: 30 * fuzz_scale])[: 5 * fuzz_scale]:
            total += 1
            budgets = (judged(source, mutant, proof_budget=n)[name] for n in (0, 1))
            if not any(each.is_mismatch for each in budgets):
                survivors.append(f"@{name}: {line}")
    print(f"{total - len(survivors)} of {total} caught", *survivors, sep="\n")
    assert total >= 70 * fuzz_scale
    assert len(survivors) <= total / 10

"""Puts the judge's own queries to three solvers, and counts those that each decides in time.

pip install z3-solver cvc5
python benchmarks/solvers.py SHARED
"""

import json
import re
import shlex
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import bitwuzla
import cvc5
import z3

from harness.ir.source import Source
from harness.runner.command import Command
from harness.verify.smt import solver
from harness.verify.smt.server import Translation
from harness.verify.suite import modules
from harness.verify.verdicts import Trials

EVERY_FILE, EVERY_QUERY = 4, 3
MILLISECONDS = 1000


def queries_of(path):
    text = path.read_text(encoding="utf-8")
    line = re.search(r"RUN: opt ([^|\n]*)", text)[1]
    words = [word for word in shlex.split(line) if word not in ("<", "%s", "-S")]
    output = subprocess.run(["opt-22", "-S", *words], input=text.encode(), capture_output=True)
    sides = Source("before", text.encode()), Source("after", output.stdout)
    request = modules.Request(Trials(48, is_capped=True, is_patient=False))
    with patch.object(solver.PROCESS, "ask", wraps=solver.PROCESS.ask) as ask:
        modules.judgements(*sides, Command(("opt", *words)), request)
    return [json.loads(json.dumps(call.args[0])) for call in ask.call_args_list]


def as_text(query):
    translation = Translation(query["terms"])
    printer = bitwuzla.Bitwuzla(translation.manager, bitwuzla.Options())
    printer.assert_formula(translation.terms[query["formula"]], *translation.definitions)
    lines = printer.print_formula().replace("@", "v").splitlines()
    commands = ("(set-logic", "(check-sat", "(exit")
    return "\n".join(
        ["(set-logic ALL)", *(each for each in lines if not each.startswith(commands))]
    )


def ask_bitwuzla(text):
    options = bitwuzla.Options()
    options.set(bitwuzla.Option.TIME_LIMIT_PER, MILLISECONDS)
    options.set(bitwuzla.Option.ABSTRACTION, False)
    parser = bitwuzla.Parser(bitwuzla.TermManager(), options)
    parser.parse(text, True, False)
    return parser.bitwuzla().check_sat()


def ask_z3(text):
    own = z3.Solver()
    own.set(timeout=MILLISECONDS)
    own.from_string(text)
    return own.check()


def ask_cvc5(text):
    own = cvc5.Solver(cvc5.TermManager())
    own.setOption("tlimit-per", str(MILLISECONDS))
    own.setOption("fp-exp", "true")  # for halves
    parser = cvc5.InputParser(own)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "query")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(own, parser.getSymbolManager())
    return own.checkSat()


def main(shared):
    paths = sorted(shared.glob("corpus/transforms/*.ll"))[::EVERY_FILE]
    texts = [as_text(query) for path in paths for query in queries_of(path)[::EVERY_QUERY]]
    undecided, seconds, conflicts = Counter(), Counter(), 0
    for text in texts:
        answers = set()
        for name, ask in {"Bitwuzla": ask_bitwuzla, "Z3": ask_z3, "cvc5": ask_cvc5}.items():
            start = time.process_time()
            answers.add(answer := str(ask(text)))
            seconds[name] += time.process_time() - start
            undecided[name] += answer not in ("sat", "unsat")
        conflicts += answers >= {"sat", "unsat"}
    for name, own in seconds.items():
        print(f"{name}: {undecided[name]} of {len(texts)} undecided, {own:.1f} s")
    print(f"They contradict each other on {conflicts}")
    return int(conflicts > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))

"""usage: harness reduce [OPTION...] FILE

Reduce each cell of a test that differs, or on which the compiler crashes or hangs, and write it
as a test of its own.
Exits with 1 if there was one, and with 2 if there was nothing to reduce.
"""

from dataclasses import replace
from functools import partial

from harness.commands.finding_options import FINDING_OPTIONS, announce, folder_from, timeout_from
from harness.commands.selection import tests_to_run
from harness.commands.suite_options import (
    build_from,
    jobs_from,
    parameters_from,
    programs_from,
    read_arguments,
    settings_from,
)
from harness.errors import Error, unknown_name
from harness.fuzz.plans import Origin, calls_in
from harness.fuzz.rounds import Tally, as_they_are
from harness.messages import counted
from harness.options import Arguments, Option
from harness.runner.lit_adapter import Lit
from harness.runner.parallel import in_parallel

ERROR_STATUS = 2
OPTIONS = [
    Option("function", "Reduce only this function", "NAME"),
    Option("run-line", "Only under the RUN line that starts on this line of the file", "N"),
    *FINDING_OPTIONS,
]


def main(words: list[str]) -> int:
    arguments = read_arguments(__doc__, OPTIONS, words)
    settings, timeout, jobs = (
        settings_from(arguments),
        timeout_from(arguments),
        jobs_from(arguments),
    )
    tools = replace(settings.tools, overrides=programs_from(arguments))
    lit = Lit(parameters_from(arguments), tools, build=build_from(arguments, settings))
    if len(tests := tests_to_run(lit, arguments.positional) if arguments.positional else []) != 1:
        raise Error("name the one file to reduce")
    (sources,) = in_parallel(partial(calls_in, timeout=timeout), tests, "Compiling", jobs)
    tally, rounds = Tally(), [each.whole for each in _chosen(sources, arguments)]
    for own in in_parallel(as_they_are, rounds, "Reducing", jobs):
        for finding in tally.add(own):
            announce(finding, folder_from(arguments))
    if not tally.findings:
        cells = counted(tally.fates.total(), "cell")
        raise Error(f"there is nothing to reduce: of {cells}, none differs, crashes or hangs")
    return 1


def _chosen(sources: list[Origin], arguments: Arguments) -> list[Origin]:
    if line := int(arguments.value("run-line", "0")):
        sources = [each for each in sources if each.line == line]
    if name := arguments.value("function"):
        if name not in (known := [known for each in sources for known in each.functions]):
            raise unknown_name("function", name, known)
        found = (each for each in sources if name in each.functions)
        sources = [each._replace(functions={name: each.functions[name]}) for each in found]
    return sources

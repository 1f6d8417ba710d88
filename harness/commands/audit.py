"""usage: harness audit FILE|FOLDER...

Find what makes a lit test pass while checking less than it seems to: lost directives and RUN
lines, unused prefixes, unchecked functions, unknown features and processors.
Exits with 1 if there is a finding, and with 2 if it could not run.
"""

import sys

from harness.audit import audit
from harness.commands.suite_options import PARAMETER, parameters_from
from harness.errors import Error
from harness.messages import counted, show
from harness.options import parse
from harness.runner.lit_adapter import Lit, has_run_line, read_script
from harness.runner.testfile import find_tests

ERROR_STATUS = 2


def main(words: list[str]) -> int:
    arguments = parse(__doc__, [PARAMETER], words)
    if not arguments.positional:
        raise Error("name the files or folders to audit")
    lit, paths = Lit(parameters_from(arguments)), find_tests(arguments.positional, has_run_line)
    count = 0
    for test in map(lit.test_for, paths):
        script = read_script(test)
        for finding in audit(test, script):
            show(finding.render(script.file))
            count += 1
    show(f"{counted(count, 'finding')} in {counted(len(paths), 'file')}\n", sys.stderr)
    return int(count > 0)

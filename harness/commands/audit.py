"""usage: harness audit FILE|FOLDER...

Find what makes a lit test pass while checking less than it seems to: lost directives and RUN
lines, unused prefixes, unchecked functions, unknown features and processors.
Exits with 1 if there is a finding, and with 2 if it could not run.
"""

import sys

from harness.audit import audit
from harness.commands.suite_options import show
from harness.errors import Error
from harness.options import parse
from harness.suite.discovery import project_config
from harness.suite.testfile import TestFile, find_tests

ERROR_STATUS = 2


def main(words: list[str]) -> int:
    arguments = parse(__doc__, [], words)
    if not arguments.positional:
        raise Error("name the files or folders to audit")
    paths, count = find_tests(arguments.positional, any_suffix=True), 0
    for test in map(TestFile, paths):
        for finding in audit(test, project_config(test.path)):
            show(finding.render(test))
            count += 1
    files = f"{len(paths)} file{'s' * (len(paths) != 1)}"
    show(f"{count} finding{'s' * (count != 1)} in {files}\n", sys.stderr)
    return int(count > 0)

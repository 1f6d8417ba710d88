"""What lit passes, the gate passes: each feature of `executeShTest` and of lit's worker."""

import re
from pathlib import Path

import pytest
from projects import plain_suite, report, write

from harness.runner.lit_adapter import versions

IS_23 = hasattr(versions.TestRunner, "_expandLateSubstitutionsExternal")
EXTERNAL = "True, force_execute_external=True" if IS_23 else "True"
ALONE = "; RUN: mkdir %S/busy && sleep 1 && rm -r %S/busy\n"
READS = "; RUN: echo -n word > %t\n; RUN: test %{readfile:%t} = word\n"
FLAKY = "; RUN: sh -c 'test -e %t.seen || ! touch %t.seen'\n"
GROUP = "lit_config.parallelism_groups['one'] = 1\nconfig.parallelism_group = "
FORMATS = """import lit.formats, lit.Test
class Twice(lit.formats.ShTest):
    def execute(self, test, lit_config):
        for word in ("a", "b"):
            self.extra_substitutions = [("%word", word)]
            result = super().execute(test, lit_config)
        return result
class Pair(lit.formats.FileBasedTest):
    def execute(self, test, lit_config):
        return lit.Test.PASS, "an old format gives a pair"
class Broken(lit.formats.FileBasedTest):
    def execute(self, test, lit_config):
        raise KeyError
def group(test):
    return "one"
"""
# The format's arguments, more of the configuration, the test, and lit's result.
FEATURES = {
    "group": ("", f"{GROUP}'one'", ALONE, "PASS"),
    "group_by_a_function": ("", f"{GROUP}own.group", ALONE, "PASS"),
    "preamble_alone": ("preamble_commands=['true', 'test -e %s']", "", "", "PASS"),
    "preamble_first": ("preamble_commands=['touch %t']", "", "; RUN: rm %t\n", "PASS"),
    "preamble_fails": ("preamble_commands=['true', 'false']", "", "; RUN: true\n", "FAIL"),
    "extra_substitutions": ("extra_substitutions=[('%x', 'true')]", "", "; RUN: %x\n", "PASS"),
    "readfile": ("", "", READS, "PASS" if IS_23 else "FAIL"),
    "external_readfile": (EXTERNAL, "", READS, "PASS" if IS_23 else "FAIL"),
    "external_syntax": (EXTERNAL, "", "; RUN: for a in 1 2; do test $(echo $a); done\n", "PASS"),
    "external_failure": (EXTERNAL, "", "; RUN: false\n; RUN: true\n", "FAIL"),
    "no_pipefail": ("", "config.pipefail = False", "; RUN: false | true\n", "PASS"),
    "retries": ("", "config.test_retry_attempts = 1", FLAKY, "FLAKYPASS"),
    "unsupported": ("", "config.unsupported = True", "; RUN: true \\\n", "UNSUPPORTED"),
    "limited": ("", "config.limit_to_features = {'a'}", "; RUN: false\n", "UNSUPPORTED"),
    "recursion": (
        "",
        "config.substitutions += [('%a', 'true'), ('%b', '%a')]\n"
        "config.recursiveExpansionLimit = 2",
        "; RUN: %b\n",
        "PASS",
    ),
    "environment": ("", "config.environment['A'] = '1'", "; RUN: sh -c 'test $A = 1'\n", "PASS"),
    "format_runs_twice": ("own.Twice()", "", "; RUN: test %word != a\n", "PASS"),
    "format_gives_a_pair": ("own.Pair()", "", "", "PASS"),
    "format_raises": ("own.Broken()", "", "", "UNRESOLVED"),
}


@pytest.mark.parametrize("feature", FEATURES)
def test_the_gate_has_lits_result(harness, lit, feature):
    arguments, more, text, expected = FEATURES[feature]
    write("own.py", FORMATS)
    format_ = arguments if arguments.startswith("own.") else f"lit.formats.ShTest({arguments})"
    plain_suite(format_, f"import sys\nsys.path.insert(0, {str(Path.cwd())!r})\nimport own\n{more}")
    write("a.ll", text), write("b.ll", text)
    harness("gate", "-j2", "--json=report.json")
    ours = [test["result"] for test in report("report.json")["tests"]]
    for seen in Path().glob("Output/*.seen"):
        seen.unlink()
    theirs = re.findall(r"^([A-Z]+): plain ::", lit("-a", "-j2", ".", cwd=".").stdout, re.MULTILINE)
    assert ours == theirs == [expected] * 2
    assert report("report.json")["status"] == (expected not in ("PASS", "FLAKYPASS"))

"""The project's lit suite. docs/lit.md lists its parameters and features."""

from harness.litconfig import configure

config.name = "harness"
configure(config, lit_config, rule_tests="tests")

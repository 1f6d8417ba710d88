"""usage: harness rules [PATTERN...]

List the backend's rules, stage by stage, each with its identity.
"""

from harness.backend import all_rules
from harness.backend.rules import resolve
from harness.options import parse


def main(words: list[str]) -> int:
    patterns = parse(__doc__, [], words).positional or ["*"]
    rules = all_rules()
    wanted = resolve(patterns)
    width = max(map(len, wanted))
    for stage in dict.fromkeys(rule.stage for rule in rules):
        for rule in rules:
            if rule.stage == stage and rule.name in wanted:
                print(f"{rule.name:{width}}  {rule.stage:11}  {rule.identity}")
    return 0

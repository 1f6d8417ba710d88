"""The registry of rules, and the switchboard through which every one of them fires.

A rule is an optional transform: with all of them off, the output is longer and still correct.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fnmatch import filter as matching
from importlib import import_module
from pathlib import Path
from typing import Generic, TypeVar

from harness.errors import unknown_name

Subject = TypeVar("Subject")
Context = TypeVar("Context")
Result = TypeVar("Result")
Fold = Callable[[Subject, Context], Result | None]

ANY_OP = "*"


@dataclass(frozen=True)
class Rule:
    name: str
    stage: str
    identity: str


REGISTRY: dict[str, Rule] = {}


@dataclass
class Switchboard:
    """Which rules are off in one run of a tool, and who hears of each firing."""

    disabled: frozenset[str] = frozenset()
    on_fire: Callable[[str, str], None] = lambda rule, function: None
    function: str = ""  # the one being compiled
    tried: set[str] = field(default_factory=set)  # whether or not they fired


@dataclass
class RuleSet(Generic[Subject, Context, Result]):
    """The rules of one stage. Those for any op are tried first, then all in their order."""

    stage: str
    _by_op: dict[str, list[Fold[Subject, Context, Result]]] = field(default_factory=dict)

    def on(
        self, *ops: str
    ) -> Callable[[Fold[Subject, Context, Result]], Fold[Subject, Context, Result]]:
        """Register a rule under its function's name. Its docstring opens with its identity."""

        def register(rule: Fold[Subject, Context, Result]) -> Fold[Subject, Context, Result]:
            assert rule.__name__ not in REGISTRY, f"two rules are named {rule.__name__}"
            identity = (rule.__doc__ or "").partition("\n")[0]
            REGISTRY[rule.__name__] = Rule(rule.__name__, self.stage, identity)
            for op in ops:
                self._by_op.setdefault(op, list(self._by_op.get(ANY_OP, ()))).append(rule)
            for op, rules in self._by_op.items():
                if ANY_OP in ops and op != ANY_OP:
                    rules.insert(len(self._by_op[ANY_OP]) - 1, rule)
            return rule

        return register

    def apply(
        self, op: str, subject: Subject, context: Context, board: Switchboard
    ) -> Result | None:
        """The result of the first rule that fires. A rule that declines must change nothing."""
        for rule in self._by_op.get(op if op in self._by_op else ANY_OP, ()):
            if (name := rule.__name__) in board.disabled:
                continue
            board.tried.add(name)
            if result := rule(subject, context):
                board.on_fire(name, board.function)
                return result
        return None


def load_rules(package: str) -> None:
    """Imports each file of a package, so that a new file of rules needs no mention anywhere."""
    for path in sorted(Path(import_module(package).__path__[0]).glob("[a-z]*.py")):
        import_module(f"{package}.{path.stem}")


def resolve(patterns: Iterable[str]) -> frozenset[str]:
    """The registered rules that these names, or shell-style patterns, stand for."""
    names: set[str] = set()
    for pattern in patterns:
        if not (found := matching(REGISTRY, pattern)):
            raise unknown_name("rule", pattern, list(REGISTRY))
        names.update(found)
    return frozenset(names)

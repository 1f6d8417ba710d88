"""The options that the commands which work on test files share."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from harness.cache import Cache
from harness.commands.settings import Settings, settings_for
from harness.errors import Error
from harness.options import Arguments, Option, parse
from harness.runner.command import COMPILERS
from harness.runner.launcher import DEFAULT_TIMEOUT
from harness.runner.lit_adapter import Lit
from harness.runner.tools import Tools, program

JOBS = Option("jobs", "How many files to work on at once (one for each core)", "N", alias="j")
TIMEOUT = Option("timeout", f"Seconds after which a RUN line has failed ({DEFAULT_TIMEOUT})", "N")
PARAMETER = Option("D", "A parameter for lit.cfg.py", "NAME=VALUE", joined=True)
BUILD = Option("build", "The build folder whose suites have the source paths", "DIR")
NO_CACHE = Option("no-cache", "Judge everything anew, and keep no verdict")
PROOF_BUDGET = Option(
    "proof-budget", "Let the solver do N times its usual work; with 0, none (1)", "N"
)
BINARIES = [
    Option(f"{name}-binary", f"Use this {name} instead of the suite's", "PROGRAM")
    for name in COMPILERS
]
TOOL_OPTIONS = [
    *BINARIES,
    Option("disable-rule", "Switch rules of our backend off", "A,B"),
    PARAMETER,
    BUILD,
    TIMEOUT,
    JOBS,
]


def read_arguments(usage: str, options: list[Option], words: list[str]) -> Arguments:
    """An empty word comes of an unset variable, and must not pass for the default."""
    arguments = parse(usage, options, words)
    for option in options:
        if option.value and not all(map(str.strip, arguments.given[option.name])):
            raise Error(f"--{option.name} is empty; is a variable unset?")
    if "" in arguments.positional:
        raise Error("a path is empty; is a variable unset?")
    return arguments


def default_paths() -> list[str]:
    return ["tests" if Path("tests").is_dir() else "."]


def settings_from(arguments: Arguments) -> Settings:
    return settings_for(arguments.positional or default_paths(), parameters_from(arguments))


def programs_from(arguments: Arguments, side: str = "") -> dict[str, list[str]]:
    texts = {name: arguments.value(f"{side}{name}-binary") for name in COMPILERS}
    return {name: program(text) for name, text in texts.items() if text}


def tools_from(arguments: Arguments) -> Tools:
    programs = programs_from(arguments)
    rules = tuple(arguments.items("disable-rule"))
    if rules:
        from harness.backend import all_rules
        from harness.backend.rules import resolve

        if programs:
            raise Error("--disable-rule is for our backend, so it cannot go with another binary")
        all_rules()
        resolve(rules)
    return Tools(overrides=programs, disabled_rules=rules)


def parameters_from(arguments: Arguments) -> dict[str, str]:
    return dict(text.partition("=")[::2] for text in arguments.given["D"])


def lit_from(arguments: Arguments, tools: Tools, settings: Settings) -> Lit:
    timeout = int(arguments.value("timeout")) if arguments.given["timeout"] else None
    tools = replace(tools, aliases=settings.tools.aliases, named=settings.tools.named)
    build = build_from(arguments, settings)
    return Lit(parameters_from(arguments), tools, timeout, DEFAULT_TIMEOUT, build=build)


def build_from(arguments: Arguments, settings: Settings) -> Path | None:
    return Path(folder) if (folder := arguments.value("build", settings.build)) else None


def shard_from(arguments: Arguments) -> tuple[int, int]:
    shard = re.fullmatch(r"(\d+)/(\d+)", arguments.value("shard", "1/1"))
    if not shard or not 1 <= int(shard[1]) <= int(shard[2]):
        raise Error("--shard takes K/N, with K from 1 to N")
    return int(shard[1]), int(shard[2])


def cache_from(arguments: Arguments) -> Cache:
    return Cache() if arguments.flag("no-cache") else Cache.of_user()


def proof_budget_from(arguments: Arguments) -> int:
    return int(arguments.value("proof-budget", "1"))


def jobs_from(arguments: Arguments) -> int:
    return int(arguments.value("jobs", "0"))

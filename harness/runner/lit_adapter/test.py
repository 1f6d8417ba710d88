"""One of lit's tests, with what we need to know of its suite."""

from __future__ import annotations

import os
import re
import shutil
from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from harness.files import decode
from harness.runner.testfile import as_argument
from harness.runner.tools import Tools

CONFIG_NAMES = ("lit.site.cfg.py", "lit.site.cfg", "lit.cfg.py", "lit.cfg")
OUR_BACKEND = "harness-backend"


@dataclass(frozen=True)
class Setup:
    """What `configure` leaves in a suite's configuration, as `config.harness`."""

    tools: Tools
    exec_root: str  # while this is still the suite's, each test runs in a folder of its own
    memory: (
        str  # where lit notes which tests failed, even if a command of ours has loaded the suite
    )
    rule_tests: str = ""  # the folder whose tests must need every rule of our backend


@dataclass(frozen=True)
class LitTest:
    __test__ = False  # whatever pytest makes of its name

    inner: Any
    lit_config: Any
    path: Path  # as the user would name it
    asked: Tools = field(default_factory=Tools)  # the command line's changes to the suite's tools
    site: Path | None = None  # the folder of its suite's configuration, if that is in a build
    group: Any = None  # the semaphore of its parallelism group
    is_for_verdict: bool = False  # then nothing may differ from a run of lit itself
    draft: Path | None = None  # the file that lit is to read in the test's place
    is_stray: bool = False  # it belongs to no suite

    @property
    def name(self) -> str:
        return str(self.inner.getFullName())

    @property
    def argument(self) -> str:
        """What lit, or a command of ours, must be given to run it in the same way."""
        return as_argument(
            self.site.joinpath(*self.inner.path_in_suite) if self.site else self.path
        )

    @property
    def source_root(self) -> Path:
        return Path(self.inner.suite.source_root)

    @property
    def config_files(self) -> list[Path]:
        """Those that lie above it in the sources."""
        names = (*CONFIG_NAMES, "lit.local.cfg", "lit.local.cfg.py")
        configs = (folder / name for folder in self.path.absolute().parents for name in names)
        return list(filter(Path.is_file, configs))

    @property
    def setup(self) -> Setup | None:
        """None for a suite that does not use our `configure`."""
        return getattr(self.inner.config, "harness", None)

    @property
    def tools(self) -> Tools:
        return (self.setup.tools if self.setup else Tools()).under(self.asked)

    @property
    def features(self) -> set[str]:
        features = set(self.inner.config.available_features)
        return features if self.asked.has_our_backend else features - {OUR_BACKEND}

    @property
    def possible_features(self) -> set[str] | None:
        """With those that its configuration adds only on some machines. None if we cannot tell."""
        if not self.setup or self.is_stray:
            return None
        texts = (decode(config.read_bytes()) for config in self.config_files)
        lines = (line for text in texts for line in text.splitlines() if "feature" in line)
        quoted = {word for line in lines for word in re.findall(r"""["']([-+=.\w]+)["']""", line)}
        return quoted | set(self.inner.config.available_features)

    @property
    def environment(self) -> dict[str, str]:
        """lit passes few variables on. A program that the user has just named may need more."""
        own = dict(self.inner.config.environment)
        needs_more = self.is_stray or (self.asked.overrides and not self.is_for_verdict)
        return {**os.environ, **own} if needs_more else own

    @property
    def rule_tests(self) -> Path | None:
        if not (self.setup and self.setup.rule_tests):
            return None
        return Path(os.path.relpath((self.site or self.source_root) / self.setup.rule_tests))

    def program(self, name: str, written: str, tools: Tools) -> list[str]:
        """Ours stands in for a substitution such as `%llc` only where no suite defines it."""
        return tools.command(name, "" if self.is_stray and "%" in written else written)

    def moved_to(self, draft: Path) -> LitTest:
        inner = copy(self.inner)
        if os.path.abspath(inner.getExecPath()) == os.path.abspath(inner.getSourcePath()):
            inner.getExecPath = draft.__str__
        inner.getSourcePath = draft.__str__
        return replace(self, inner=inner, draft=draft)

    def which(self, word: str) -> str | None:
        return shutil.which(word, path=self.inner.config.environment.get("PATH"))

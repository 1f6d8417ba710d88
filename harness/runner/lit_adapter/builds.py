"""Which source folder each suite of a build folder has its tests in."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from lit.TestingConfig import TestingConfig

from harness.errors import Error
from harness.runner.lit_adapter.loading import NAME_THE_BUILD, config_file, load, template_file
from harness.runner.lit_adapter.test import CONFIG_NAMES
from harness.runner.lit_adapter.versions import LibraryConfig
from harness.runner.tools import Tools

_WITHOUT_SUITES = ("CMakeFiles", "Output", "Inputs")
_SIGNS_OF_A_BUILD = ("CMakeCache.txt", "build.ninja")


class Build:
    """Gives a source path the name that it has in the build, as `llvm-lit` does."""

    def __init__(self, folder: Path, parameters: Mapping[str, str]) -> None:
        self._folder = folder
        self._suites: list[tuple[Path, Path]] = []  # the folders of the sources and of the site
        self._failures: list[Error] = []
        if not folder.is_dir():
            raise Error(f"{folder}: there is no such build folder; configure the build first")
        if not (sites := list(_configs_below(folder))):
            raise Error(f"{folder}: this build has no lit.site.cfg.py; is it configured for tests?")
        for site in sites:
            try:
                self._suites.append((_source_folder(site, parameters), site.parent))
            except Error as error:
                self._failures.append(error)

    def path_for(self, path: Path) -> Path:
        """The path itself, if it lies in none of the build's suites."""
        real, config = _real(path), config_file(path)
        owners = [each for each in self._suites if real.is_relative_to(each[0])]
        sources = max((source for source, _ in owners), default=None)
        if not sources or (config and sources in config.parent.resolve().parents):
            if template_file(path) and not real.is_relative_to(self._folder.resolve()):
                message = f"no suite of the build in {self._folder} has this path"
                raise self._failures[0] if self._failures else Error(message, str(path))
            return path
        first, *others = (site for source, site in owners if source == sources)
        if others:
            message = f"the suites in {first} and {others[0]} both have this path"
            raise Error(message, str(path), NAME_THE_BUILD)
        return first / real.relative_to(sources)

    def suites_below(self, folder: Path) -> list[Path]:
        """The source folders of those whose tests lie there."""
        real = folder.resolve()
        return [source for source, _ in self._suites if source.is_relative_to(real)]


def in_sources(path: Path, parameters: Mapping[str, str]) -> Path:
    """Where the file or folder lies that a path in a build stands for. Any other stays as it is."""
    if (config := config_file(path)) and _is_generated(config):
        with suppress(Error):  # whoever loads the suite says why
            within = Path(os.path.abspath(path)).relative_to(config.parent)
            return _source_folder(config, parameters) / within
    return path


def _is_generated(config: Path) -> bool:
    signs = (folder / name for folder in config.parents for name in _SIGNS_OF_A_BUILD)
    return ".site." in config.name or any(map(Path.exists, signs))


def _real(path: Path) -> Path:
    """A test may be a link to a file elsewhere."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _configs_below(build: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(build):
        folders[:] = sorted(f for f in folders if f not in _WITHOUT_SUITES and f[0] != ".")
        yield from [Path(parent, name) for name in CONFIG_NAMES if name in files][:1]


class _Probe(LibraryConfig):
    """Ends a site's configuration where it would go on to that of the sources."""

    sources: str | None = None

    def load_config(self, config: Any, path: str) -> Any:
        if os.path.basename(path) not in CONFIG_NAMES or ".site." in os.path.basename(path):
            return super().load_config(config, path)
        self.sources = os.path.dirname(path)
        raise SystemExit  # without a status, lit takes this for the end of the file


def _source_folder(site: Path, parameters: Mapping[str, str]) -> Path:
    probe = _Probe(parameters, Tools(), only_reads=True)
    config = TestingConfig.fromdefaults(probe)
    load(site, probe, lambda: config.load_from_path(os.path.abspath(site), probe))
    return Path(config.test_source_root or probe.sources or site.parent).resolve()

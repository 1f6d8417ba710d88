"""Finds a suite's configuration and, if lit cannot load it, says why and what to do."""

from __future__ import annotations

import os
import traceback
from collections.abc import Callable, Iterable
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any, TypeVar

import lit

from harness.errors import Error
from harness.runner.lit_adapter.test import CONFIG_NAMES
from harness.runner.lit_adapter.versions import LibraryConfig

Loaded = TypeVar("Loaded")
NAME_THE_BUILD = (
    "Its suite is set up by a build. Name the test's path in the build folder, as for lit, "
    "or give that folder with --build DIR or the setting 'build'."
)
_PIN_LIT = (
    "lit 23 refuses ShTest(True), the external shell, which the configurations of LLVM 18 ask for. "
    "Pin the older lit with: pip install 'lit<23'. Or call ShTest() without that argument."
)


def config_file(path: Path) -> Path | None:
    """The one that lit would find for the path."""
    return _nearest(path, CONFIG_NAMES)


def template_file(path: Path) -> Path | None:
    """The one from which a build makes the configuration of the path's suite."""
    template = _nearest(path, [f"{name}.in" for name in CONFIG_NAMES])
    config = config_file(path)
    is_own = template and (not config or template.parent.is_relative_to(config.parent))
    return template if is_own else None


def _nearest(path: Path, names: Iterable[str]) -> Path | None:
    start = Path(os.path.abspath(path))
    candidates = (folder / name for folder in (start, *start.parents) for name in names)
    return next(filter(os.path.isfile, candidates), None)


def load(path: Path, lit_config: LibraryConfig, work: Callable[[], Loaded]) -> Loaded:
    """`work` has lit execute the configuration files for the path."""
    complaints = StringIO()
    lit_config.numErrors, lit_config.failure = 0, None
    try:
        with redirect_stderr(complaints), redirect_stdout(complaints):
            loaded = work()
    except SystemExit:
        lit_config.numErrors += 1
    except TypeError as failure:  # lit converts some values once the file has run
        raise _explained(path, failure) from None
    if lit_config.numErrors:
        raise _explained(path, lit_config.failure or complaints.getvalue())
    return loaded


def check_values(path: Path, config: Any) -> None:
    """lit itself stumbles over these much later, as over a None from an unset variable."""
    lists = ("suffixes", "excludes", "available_features")
    wrong = [name for name in lists if not isinstance(getattr(config, name), Iterable)]
    texts = (str, bytes, os.PathLike)
    wrong += (
        f"environment[{k!r}]" for k, v in config.environment.items() if not isinstance(v, texts)
    )
    if wrong:
        place = os.path.relpath(config_file(path) or path)
        raise Error(f"config.{wrong[0]} has a value of a kind that lit cannot use", place)


def _explained(path: Path, failure: BaseException | str) -> Error:
    config = config_file(path) or path
    place, cause = os.path.relpath(config), str(failure).strip()
    if isinstance(failure, BaseException):
        cause = f"{type(failure).__name__}: {cause}"
        for frame in traceback.extract_tb(failure.__traceback__):
            if ".cfg" in Path(frame.filename).name:
                place = f"{os.path.relpath(frame.filename)}:{frame.lineno}"
    message = f"lit {lit.__version__} cannot load this configuration: {cause or 'it exits'}"
    return Error(message, place, _advice(config, failure))


def _advice(config: Path, failure: BaseException | str) -> str:
    if isinstance(failure, ValueError) and "execute_external" in str(failure):
        return _PIN_LIT
    if isinstance(failure, ImportError):
        return "Install the harness in the Python environment that has this module."
    lacks_site = isinstance(failure, AttributeError) or template_file(config)
    if lacks_site and ".site." not in config.name:
        return NAME_THE_BUILD
    return "" if isinstance(failure, str) else "Mend it, so that `lit` can run the suite."

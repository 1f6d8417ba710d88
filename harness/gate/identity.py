"""What a run of the gate was about, so that a merge can tell whether its shards belong together."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from harness import git, sources
from harness.cache import digest
from harness.gate.report import Identity
from harness.runner.lit_adapter import LitTest
from harness.runner.touched import reads


def identity_of(
    tests: Sequence[LitTest], common: Iterable[Path], options: Sequence[str]
) -> Identity:
    """Of all the tests, whichever shard they are in. It has no path of this machine's."""
    content = cache(_content)  # most files serve many tests
    own = [(test, reads(test)) for test in tests]
    roots = sorted({test.source_root.resolve() for test in tests})
    files = [(test.name, sorted(map(content, _kept(each.sources)))) for test, each in own]
    repositories = sorted({git.state_of(root) for root in roots})
    package = sources.digest_of(sources.below(sources.PACKAGE))
    tree = digest(files, sorted(map(_content, common)), repositories, package)
    programs = sorted({path for _, each in own for path in each.programs})
    by_name = {
        path.name: [content(p) for p in programs if p.name == path.name] for path in programs
    }
    return Identity(
        tree,
        sorted(option.replace(os.getcwd(), ".") for option in options),
        {name: digest(sorted(contents)) for name, contents in by_name.items()},
        Path.cwd().relative_to(git.root_or_here()).as_posix(),
    )


def _kept(paths: Iterable[Path]) -> list[Path]:
    """A build generates the site's configuration, with the paths of its own checkout."""
    return [path for path in paths if not path.name.startswith("lit.site.cfg")]


def _content(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

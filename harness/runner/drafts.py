"""Runs a test with another text, and leaves its file alone."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from harness.files import encode
from harness.runner import lifetime
from harness.runner.lit_adapter import LitTest


@contextmanager
def with_text(test: LitTest, text: str) -> Iterator[LitTest]:
    """The draft has the test's name, among links to all else, so relative paths still hold."""
    with tempfile.TemporaryDirectory(dir=lifetime.scratch()) as root:
        real, mirror = Path(os.path.abspath(test.path)), Path(root)
        for folder, name in zip(reversed(real.parents), real.parts[1:]):
            mirror.mkdir(exist_ok=True)
            with suppress(PermissionError):
                for other in set(os.listdir(folder)) - {name}:
                    (mirror / other).symlink_to(folder / other)
            mirror /= name
        mirror.write_bytes(encode(text))
        mirror.chmod(real.stat().st_mode)
        yield test.moved_to(mirror)

"""The options that decide what a check file means."""

from __future__ import annotations

from collections.abc import Sequence


class Settings:
    """Each is the option of LLVM's FileCheck with that name. Empty prefixes mean the defaults."""

    check_prefixes: Sequence[str] = ()
    comment_prefixes: Sequence[str] = ()
    defines: Sequence[str] = ()
    implicit_check_not: Sequence[str] = ()
    allow_deprecated_dag_overlap = False
    allow_empty = False
    allow_unused_prefixes = False
    enable_var_scope = False
    ignore_case = False
    match_full_lines = False
    strict_whitespace = False
    verbosity = 0  # 1 for -v, 2 for -vv
    dumps_input = False  # what succeeded is then shown in the dump, not as messages

    @property
    def checks(self) -> Sequence[str]:
        return self.check_prefixes or ("CHECK",)

    @property
    def comments(self) -> Sequence[str]:
        return self.comment_prefixes or ("COM", "RUN")

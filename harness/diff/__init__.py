"""`harness diff`: what two versions of a compiler make of the same tests."""

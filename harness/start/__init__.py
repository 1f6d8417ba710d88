"""What `harness init` writes: a suite, its first test, and a workflow."""

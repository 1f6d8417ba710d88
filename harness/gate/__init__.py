"""The merge gate: every check on every test, one verdict, and its reports."""

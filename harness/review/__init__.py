"""`harness review`: how the code of each function has changed, worst first."""

"""Finds the case that a test's author forgot: varies functions, judges them, reduces what fails."""

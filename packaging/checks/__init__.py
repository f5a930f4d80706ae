"""Checks of an installed package. They compare it with the source, and borrow the writers of the tests."""

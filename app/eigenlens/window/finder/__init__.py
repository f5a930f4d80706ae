"""Ctrl+K: finds a page, setting, step or command by name."""

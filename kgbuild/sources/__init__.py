"""Dumps, as a stream of pages."""

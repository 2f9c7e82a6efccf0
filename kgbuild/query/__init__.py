"""Queries: expansion over aliases, plain-English questions, and their results."""

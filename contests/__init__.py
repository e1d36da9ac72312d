"""Shared evaluations: many teams, one hidden gold standard."""

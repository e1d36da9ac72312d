"""Metrics of tasks that have a right answer: questions, rankings, entities and parses."""

"""Choosing a move by exact alpha-beta."""

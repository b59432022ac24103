"""Graphs, with no draughts in them."""

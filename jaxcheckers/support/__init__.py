"""Bits, random numbers, errors and files, with no draughts or graphs in them."""

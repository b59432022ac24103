"""Sweeps: from a grid of settings to a folder of tables and plots."""

"""Keeping every lane and every core busy."""

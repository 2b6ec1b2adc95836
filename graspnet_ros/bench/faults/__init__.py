"""Picks with one fault each, and what must never follow from it."""

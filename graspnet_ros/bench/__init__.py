"""Benchmarks, scored from ground truth."""

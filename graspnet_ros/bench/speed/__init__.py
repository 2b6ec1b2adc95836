"""Each path, timed beside its baseline. A row is a module here with a `measure(trial)`."""

TARGETS = {"plan": 10.0, "frame": 0.25, "dbn_train": 3.0, "dlnet_infer": 4.0, "tune": 2.0}
"""Each row's name, and the least that the baseline's time divided by ours should be."""

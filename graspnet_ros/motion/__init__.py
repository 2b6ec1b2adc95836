"""The arm model, planning, and the check that every trajectory passes."""

"""The `graspnet` command."""

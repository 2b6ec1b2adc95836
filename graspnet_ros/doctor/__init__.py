"""The checks of `graspnet doctor`. Each imports its own libraries, since any may be broken."""

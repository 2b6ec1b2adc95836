"""One description of the world, the simulators behind it, and random scenes."""

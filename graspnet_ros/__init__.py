"""Pick and place by name, from a plain camera."""

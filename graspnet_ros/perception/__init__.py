"""From pixels to outlines: the camera model, the detector and crops."""

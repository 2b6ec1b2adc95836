"""From pictures of a printed board, and the arm's touches of it, to a calibrated cell file."""

"""What the user has done and is looking at, with no screen."""

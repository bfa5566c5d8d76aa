"""Pictures of a whole heap, at rest or under a collector. They need no Rich, so gdb has them."""

"""What a word means, once its pointer is followed."""

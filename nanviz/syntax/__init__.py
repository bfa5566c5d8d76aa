"""From typed text to tokens, numbers and a tree."""

"""Reading, storing and computing with words, and the state of one user's session."""

"""The three textbook collectors. Each says what it does as it goes, and draws nothing."""

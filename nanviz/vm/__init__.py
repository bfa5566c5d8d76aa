"""From a tree to a word: boxing, arithmetic, and a record of each step."""

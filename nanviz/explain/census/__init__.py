"""Who has which words of an engine: what its map shows, apart from how that is drawn."""

"""From facts to sentences, with no Rich, so that a debugger can use them too."""

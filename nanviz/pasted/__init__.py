"""From other tools' text to words."""

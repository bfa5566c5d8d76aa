"""The Textual app. It draws the model and routes keys to it, and keeps no words of its own."""

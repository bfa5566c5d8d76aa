"""An engine as a C header. `header.py` puts it together."""

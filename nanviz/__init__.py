"""See how dynamic languages pack values into 64 bits. The Python API is `nanviz.codec`."""

__version__ = "1.2.0"

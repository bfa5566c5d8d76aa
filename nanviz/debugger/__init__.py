"""nanviz inside gdb and lldb. It runs on their Python, so it needs only the standard library."""

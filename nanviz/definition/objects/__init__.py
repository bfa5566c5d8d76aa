"""What an engine keeps on its heap: the fields of each object, and where objects lie."""

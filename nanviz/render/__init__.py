"""Lines of Rich text, shared by the screen, the command line and exports. Styles are roles."""

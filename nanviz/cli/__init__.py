"""The command line. A command imports Rich or Textual only when it comes to need them."""

"""Tries a VM's own C macros against its engine file, by compiling a program that calls them."""

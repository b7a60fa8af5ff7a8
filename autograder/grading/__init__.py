"""One submission's way from its files to its grade."""

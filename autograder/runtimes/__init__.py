"""One package for each language: read a submission's cells, run them, and capture the values."""

"""Read a student's values: what form each answer takes, and what can be checked without the key.

The marker and the public checks both read through here. A build copies this folder, `models/formulas`
and `errors` into the handout, so nothing in it may import the rest of the package.
"""

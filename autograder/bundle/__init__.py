"""The format of `autograder.zip`, and of its variants."""

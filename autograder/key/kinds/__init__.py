"""One module for each kind of answer: its decorator for keys, and its comparison."""

"""A key: its graph of named values, the kinds of answer, and the ready-made regression answers."""

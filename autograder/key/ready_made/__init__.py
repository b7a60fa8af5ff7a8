"""The standard regression answers with their usual mistakes, so that a key asks for each in one line."""

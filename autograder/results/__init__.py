"""A class's results folder: its stored runs, its grades and the manual marks."""

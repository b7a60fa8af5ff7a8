"""A class's results folder: its store, its stored runs, its grades and the manual marks."""

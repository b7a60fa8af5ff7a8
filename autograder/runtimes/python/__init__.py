"""Run Python notebooks and scripts as Jupyter does."""

"""Formulas, design matrices and the reference fits, which agree with R. Nothing here knows about grading."""

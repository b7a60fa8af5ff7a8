"""Start an assignment: from a data file and a formula, or as a copy of another."""

"""From the files that a grader has to one submission a student. Nothing here runs any of them."""

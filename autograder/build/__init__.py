"""From an assignment's sources to a verified handout and bundle."""

"""The commands `new` and `build`: from an instructor's files to a verified handout and bundle."""

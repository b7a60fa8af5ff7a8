"""What a build makes for students who work in R."""

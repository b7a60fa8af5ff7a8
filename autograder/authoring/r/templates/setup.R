# Run this chunk first. Each `grader.check` below tests the form of your answers, not their values.
source("tests/checks.R")

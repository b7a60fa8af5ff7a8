"""The reference fit: least squares with the semantics of R's `lm`. It knows nothing about grading."""

"""From a formula's text to a design matrix, by R's rules and without evaluating the text as code."""

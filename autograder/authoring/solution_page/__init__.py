"""The worked solution as one web page, with its questions and outputs."""

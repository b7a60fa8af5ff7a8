"""Generated submissions, the demonstration and the timings. None of this is installed."""

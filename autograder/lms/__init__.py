"""Learning platforms: their downloads and gradebooks, and the course's roster and deadlines."""

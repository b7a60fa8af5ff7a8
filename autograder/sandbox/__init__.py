"""Run student code in confinement and bring back plain values. Nothing here knows any statistics."""

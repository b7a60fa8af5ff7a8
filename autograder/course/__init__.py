"""What the course knows and a download does not: its gradebook, its groups and its deadlines."""

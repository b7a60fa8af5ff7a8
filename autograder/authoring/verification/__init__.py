"""What a build checks before it writes anything."""

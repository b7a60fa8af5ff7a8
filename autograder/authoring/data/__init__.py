"""From an instructor's file, as it is, to the clean copy that students and the key read."""

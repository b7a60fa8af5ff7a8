"""The files that a build writes for students, and for Gradescope and Otter."""

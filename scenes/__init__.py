"""The lessons: one scene a file."""

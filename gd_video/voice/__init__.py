"""Narration: maths as words, the voice, and a lecturer's own recordings."""

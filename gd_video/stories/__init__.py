"""Sequences of beats that lessons share. Each chooses its captions from the runs on the board."""

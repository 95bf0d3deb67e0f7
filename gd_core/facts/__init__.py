"""What captions may claim, each worked out from the runs themselves."""

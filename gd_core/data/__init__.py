"""Fitting a line to a lecturer's data: reading it, its loss, and its mini-batches."""

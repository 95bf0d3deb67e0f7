"""Runs that were made elsewhere: read from arrays, tensors or files, with their own loss and model."""

"""Boards made for one or two lessons of the course."""

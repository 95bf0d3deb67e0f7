"""The numbers of gradient descent. Nothing here knows Manim."""

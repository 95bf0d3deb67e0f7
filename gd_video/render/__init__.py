"""The only code that touches the renderer and the writer of Manim."""

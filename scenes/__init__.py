"""The lessons: one scene a file."""

#: The lessons in teaching order.
COURSE = ("first_steps", "tangent", "oscillation", "overshoot", "plateau", "taylor")

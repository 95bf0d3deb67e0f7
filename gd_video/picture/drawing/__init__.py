"""How a board works: dials, moves, and shapes turned into ink."""

"""Teaching videos about gradient descent."""

"""What a network is worth, what holds it together, and how to improve it."""

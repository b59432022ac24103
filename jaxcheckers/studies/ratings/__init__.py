"""What a table of scores says of its entrants."""

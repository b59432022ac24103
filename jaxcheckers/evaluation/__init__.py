"""What a position is worth: advisors, evaluations and their weights."""

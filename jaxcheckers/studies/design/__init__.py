"""The search for the best placed network that a budget of links can buy."""

"""From settings to results: matches, and the other jobs that the engine runs for the host."""

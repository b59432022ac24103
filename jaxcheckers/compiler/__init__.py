"""Every compiler trick in the package. They change speed, never a result."""

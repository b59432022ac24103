"""Questions that take many matches to answer."""

"""The page of results, and its outline."""

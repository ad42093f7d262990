"""What the parts of the window share: the session, the worker, results and preferences."""

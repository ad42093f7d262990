"""The user's whole work as one immutable value, with its history and its file."""

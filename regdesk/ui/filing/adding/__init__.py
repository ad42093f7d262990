"""Data ▸ Add a file: the dialog, with a page for joining and one for appending."""

"""One module or package per analysis: its options, and the results it makes."""

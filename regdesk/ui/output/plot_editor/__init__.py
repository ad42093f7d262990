"""The window in which any plot is made ready for print."""

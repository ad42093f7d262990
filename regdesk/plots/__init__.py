"""Draws a figure with pyqtgraph, on screen or as an image."""

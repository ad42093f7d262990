"""Installs the built packages on machines made for the purpose, and uses them there."""

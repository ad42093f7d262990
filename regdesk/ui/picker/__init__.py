"""The panel where variables and options are chosen. It is built from their declarations."""

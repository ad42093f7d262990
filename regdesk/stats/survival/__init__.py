"""Times to an event, some of them censored: Kaplan and Meier's curves, and Cox's model."""

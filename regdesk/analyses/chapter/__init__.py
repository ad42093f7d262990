"""What the results chapter says and tabulates once, for all its analyses together."""

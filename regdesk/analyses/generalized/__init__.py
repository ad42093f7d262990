"""What the families that are fitted by maximum likelihood share, on top of the model layer."""

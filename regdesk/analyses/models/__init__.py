"""What every kind of model shares. Nothing here imports a family."""

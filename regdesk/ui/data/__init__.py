"""The Data and Variables views, and the commands that change the data."""

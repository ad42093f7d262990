"""Small widgets and questions that every part of the window uses."""

"""From the raw cells of a text file or a sheet to a Dataset. `building` leads the way."""

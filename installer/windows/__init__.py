"""The MSI and the portable zip, built on Linux."""

"""Starts RegDesk from a checkout, and builds and tries its installers. See README.md here."""

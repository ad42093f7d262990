"""The arithmetic: arrays in, frozen records out."""

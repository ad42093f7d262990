"""Whether a regression can be trusted: its checks, its unusual cases and its plots."""

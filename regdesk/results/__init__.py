"""What an analysis produces, as plain values that any renderer can show."""

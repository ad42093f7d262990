"""Whether a fit's assumptions hold: each verdict rests on evidence and on size."""

"""What the regression says in sentences: readings, the APA write-up and notices."""

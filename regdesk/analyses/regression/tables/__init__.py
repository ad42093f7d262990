"""The regression's tables, and the plots that go with them."""

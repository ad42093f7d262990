"""Several outcomes, each tested as it would be alone, in one table that allows for their number."""

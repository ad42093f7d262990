"""Analysis of variance: the marginal means of a least-squares fit, and contrasts among them."""

"""Human review: deciding proposals, and turning decisions into labelled examples."""

"""What each compared quantity of mvtnorm means."""

DESCRIPTIONS = {
    "draws": "The simulated matrix, with a row for each draw.",
    "first_column": "The first variable of each draw.",
    "last_column": "The last variable of each draw.",
    "densities": "The density, or its logarithm, at each point.",
}

"""The package-independent core: cases, comparisons, tolerances, verdicts and recordings."""

"""Model adapters that several R packages share."""

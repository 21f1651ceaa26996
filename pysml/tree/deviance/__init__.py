"""Trees that split by deviance and stop at a minimum gain, as in Clark and Pregibon (1992)."""

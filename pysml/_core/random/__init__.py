"""R's random number generator and its sampling algorithms."""

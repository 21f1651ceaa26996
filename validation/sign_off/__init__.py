"""The sign-off for a user's model: what `pysml compare` evaluates and reports."""

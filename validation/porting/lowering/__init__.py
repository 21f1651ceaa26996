"""The third stage: translation of the syntax tree to the typed IR."""

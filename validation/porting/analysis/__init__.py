"""The second stage: scopes, effects and types, inferred statically."""

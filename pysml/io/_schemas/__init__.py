"""The stored types, by tag. Each module defines `SCHEMAS` for one family of methods."""

"""The first stage: reading a script, and the facts that one run in R gives about it."""

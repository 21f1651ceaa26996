"""Checking R scripts and porting them to Python."""

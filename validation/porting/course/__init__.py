"""Porting a directory of scripts, with their shared helper files and their data."""

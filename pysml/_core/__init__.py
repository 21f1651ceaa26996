"""Private utilities that all method families share."""

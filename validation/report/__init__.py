"""The report: an HTML page that opens offline, and the same results as JSON."""

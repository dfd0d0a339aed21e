"""Planning the next study: how many judges it needs, and what to serve them in which order."""

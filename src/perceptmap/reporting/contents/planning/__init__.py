"""Reports that plan the next study."""

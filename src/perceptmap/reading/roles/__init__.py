"""What each row and column is for. What its cells do is asked first, and its name only where they leave it open."""

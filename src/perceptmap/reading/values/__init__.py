"""What texts mean: scales in words, ways of giving no answer, times, and what could tell who someone is."""

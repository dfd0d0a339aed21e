"""What a panel's answers say beside its map. Each module gives `findings` and the blocks of its section."""

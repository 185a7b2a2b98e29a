"""What an audience sees of the entries and the state, and its wording."""

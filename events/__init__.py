"""What is stored: events, the state they fold into, and the hash-chained log."""

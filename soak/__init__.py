"""Long trials of afflict's guarantees. The tests run a short version of each."""

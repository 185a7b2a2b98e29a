"""What runs in the worker processes: each job takes an `Access`, and gives plain data."""

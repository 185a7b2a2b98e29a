"""Example encounters, installed with the package."""

"""Scripts for maintainers. They are in neither package, and run from a clone."""

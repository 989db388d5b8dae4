"""A learner's working copy: making it, updating it, and reading its progress."""

"""Which features to keep: correlation, VIF, pruning, selection, searches and model checks."""

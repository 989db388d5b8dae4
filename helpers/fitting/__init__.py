"""Under the helpers: the one encoder, folds, and fast least squares. No name here is public."""

"""Small scikit-learn models that the lessons share."""

"""A module per notebook: what its prose and titles claim, checked on its own variables.

Exact values come from independent calculations with pandas, scikit-learn and R. Each module also
marks the lesson's `tests/answers`. `OTHER_SETTINGS` are the values that papermill is tried with.
"""

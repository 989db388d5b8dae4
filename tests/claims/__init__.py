"""A module per notebook: what its prose and titles claim, checked on its own variables.

Exact values come from independent calculations with pandas, scikit-learn and R. Each module also
has `OTHER_SETTINGS`, a value to try for every parameter, and marks the lesson's `tests/answers`.
"""

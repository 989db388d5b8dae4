"""A module per notebook: what its prose and titles claim, checked on its own variables.

Exact values come from independent calculations with pandas, scikit-learn and R. Each module also
has `OTHER_SETTINGS`, the parameters that papermill tries it with.
"""

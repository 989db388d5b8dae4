"""A module per notebook: what its prose and titles claim, checked on its own variables.

Exact values come from independent calculations with pandas, scikit-learn and R. Each module also
has `OTHER_SETTINGS`, a value to try for every parameter, and answers to the lesson's exercises:
`PREDICTIONS`, and functions marked `right` or `wrong`. Those are written another way than the
solutions, and carelessly: they reuse the lesson's names and change their arguments.
"""

from pandas import DataFrame

from ..marking import exercise

DATA = "book_sales"


@exercise(
    hint='Pick the column with books["Hardcover"], and call .mean() on it.',
    why="That is all there is to it.",
    tolerance=0.05,
    mistakes={
        "That is the mean of Paperback. Now try Hardcover.": lambda books: books[
            "Paperback"
        ].mean(),
        "That is the median, the middle value.": lambda books: books["Hardcover"].median(),
    },
)
def mean_sales(books: DataFrame) -> float:
    return books["Hardcover"].mean()

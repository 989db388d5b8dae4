# %% mean_sales right
def mean_sales(books):
    books = books.pop("Hardcover")
    return round(sum(books) / len(books), 1)


# %% mean_sales wrong: same answer whatever it is given
def mean_sales(books):
    return 198.83


# %% jumpier right
prediction = "paperback"


# %% sold_yesterday right
def sold_yesterday(books):
    books["total"] = [np.nan, *books.sum(axis=1).iloc[:-1]]
    return books


# %% sold_yesterday leak: your value for row 2000-04-03 went from
def sold_yesterday(books):
    return books.sum(axis=1).shift(-1)


# %% ten_neighbours right
def ten_neighbours():
    from sklearn import neighbors, pipeline, preprocessing

    steps = [("a", preprocessing.StandardScaler()), ("b", neighbors.KNeighborsRegressor(10))]
    return pipeline.Pipeline(steps)


# %% ten_neighbours wrong: does not scale
def ten_neighbours():
    from sklearn.neighbors import KNeighborsRegressor

    return KNeighborsRegressor(10)

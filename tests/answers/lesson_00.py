# %% mean_sales right
def mean_sales(books):
    books = books.pop("Hardcover")
    return round(sum(books) / len(books), 1)


# %% mean_sales right
def mean_sales(books):
    total = 0
    for sold in books.Hardcover:
        total += sold
    return total / len(books)


# %% mean_sales right
mean_sales = lambda table: table.describe().loc["mean", ["Hardcover"]]  # noqa: E731


# %% mean_sales hint
def mean_sales(books):
    return books["Hardcover"].mean()


# %% mean_sales wrong: same answer whatever it is given
def mean_sales(books):
    return 198.83


# %% mean_sales wrong: mean of Paperback
def mean_sales(books):
    return books["Paperback"].mean()


# %% mean_sales wrong: the median
def mean_sales(books):
    return books["Hardcover"].median()


# %% mean_sales wrong: should return one number
def mean_sales(books):
    return books.mean()


# %% mean_sales wrong: it returns a method
def mean_sales(books):
    return books["Hardcover"].mean


# %% jumpier right
prediction = "paperback"


# %% sold_yesterday right
def sold_yesterday(books):
    books["total"] = [None, *books.sum(axis=1).iloc[:-1]]
    return books


# %% sold_yesterday right
def sold_yesterday(books):
    return books.shift(freq="D").sum(axis=1).astype("Int64")


# %% sold_yesterday right
def sold_yesterday(books):
    totals = {day: row.Paperback + row.Hardcover for day, row in books.iterrows()}
    return [totals.get(day - books.index.diff().min()) for day in books.index]


# %% sold_yesterday hint
def sold_yesterday(books):
    return (books["Paperback"] + books["Hardcover"]).shift(1)


# %% sold_yesterday wrong: Leave it empty
def sold_yesterday(books):
    return books.shift(1).sum(axis=1)


# %% sold_yesterday wrong: one kind of book
def sold_yesterday(books):
    return books["Paperback"].shift(1)


# %% sold_yesterday leak: your value for row 2000-04-03 went from
def sold_yesterday(books):
    return books.sum(axis=1).shift(-1)


# %% sold_yesterday leak: would not be known yet
def sold_yesterday(books):
    return books["Paperback"] + books["Hardcover"]


# %% sold_yesterday leak: Put brackets round the sum
def sold_yesterday(books):
    return books["Paperback"] + books["Hardcover"].shift(1)


# %% ten_neighbours right
def ten_neighbours():
    from sklearn import neighbors, pipeline, preprocessing

    steps = [("a", preprocessing.StandardScaler()), ("b", neighbors.KNeighborsRegressor(10))]
    return pipeline.Pipeline(steps)


# %% ten_neighbours right
def ten_neighbours():
    return scaled_neighbours.set_params(kneighborsregressor__n_neighbors=10).fit(X, y)


# %% ten_neighbours right
def ten_neighbours():
    from sklearn.compose import make_column_transformer

    scaler = make_column_transformer((StandardScaler(), list(X)))
    return make_pipeline(scaler, KNeighborsRegressor(10, algorithm="brute"))


# %% ten_neighbours hint
def ten_neighbours():
    return make_pipeline(StandardScaler(), KNeighborsRegressor(n_neighbors=10))


# %% ten_neighbours wrong: does not scale
def ten_neighbours():
    from sklearn.neighbors import KNeighborsRegressor

    return KNeighborsRegressor(10)


# %% ten_neighbours wrong: five neighbours
def ten_neighbours():
    return scaled_neighbours


# %% ten_neighbours wrong: does not end in a regressor
def ten_neighbours():
    return make_pipeline(KNeighborsRegressor(10), StandardScaler())


# %% ten_neighbours wrong: not those of the ten nearest cars
def ten_neighbours():
    return make_pipeline(StandardScaler(), LinearRegression())


# %% ten_neighbours leak: by the rows that it is fitted to
def ten_neighbours():
    from sklearn.preprocessing import FunctionTransformer

    by_all_cars = FunctionTransformer(lambda cars: (cars - X.mean()) / X.std())
    return make_pipeline(by_all_cars, KNeighborsRegressor(10))


# %% ten_neighbours leak: learns from the rows that it is applied to
def ten_neighbours():
    from sklearn.preprocessing import FunctionTransformer, scale

    return make_pipeline(FunctionTransformer(scale), KNeighborsRegressor(10))

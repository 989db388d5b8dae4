from typing import Any

from . import Trials, claim


@claim("The booster takes only a little off the mean's error.", over="months")
def the_timetable_says_little(n: Any) -> Trials:
    for month in range(3, 11):
        past, now = n.months < month, n.months == month
        mean, booster = (
            ((n.delay[now] - model.fit(n.plain[past], n.delay[past]).predict(n.plain[now])) ** 2)
            for model in n.rivals.values()
        )
        yield 0.9 < (booster.mean() / mean.mean()) ** 0.5 < 1

import cProfile
import pstats

import numpy as np
import pandas as pd


def test_work_grows_in_step_with_the_width(read):
    def calls(width):
        table = pd.DataFrame(np.random.default_rng(0).normal(size=(8, width))).add_prefix("x")
        with cProfile.Profile() as profile:
            found = read(table.to_csv(index=False))
        assert np.allclose(found, table)
        return pstats.Stats(profile).total_calls

    calls(3)  # imports and caches
    narrow, middle, wide = map(calls, (10, 70, 130))
    assert wide - middle < 1.03 * (middle - narrow)

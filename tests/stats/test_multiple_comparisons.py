import numpy as np
from statsmodels.stats.multitest import multipletests

from cardstats import stats
from tests.stats.tallies import LOG, from_log


def test_pairwise_applies_holms_correction():
    frame = stats.pairwise(from_log(LOG))
    np.testing.assert_allclose(frame.pvalue, multipletests(frame.raw_pvalue, method="holm")[1])
    assert frame.raw_pvalue[1] == stats.compare(from_log(LOG), 0, 2).pvalue

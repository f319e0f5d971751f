import numpy as np
import pytest
from scipy.special import betaln

from cardstats.stats import confidence_sequences as sequences


@pytest.mark.parametrize(("count", "trials"), [(7, 20), (20, 20), (3 * 10**6, 7 * 10**6)])
def test_the_sequence_ends_where_the_martingale_reaches_its_bound(count, trials):
    low, _ = sequences._chances_left(count, trials, 50, 0.05)
    mixture = betaln(count + 50, trials - count + 50) - betaln(50, 50)
    likelihood = count * np.log(low) + (trials - count) * np.log1p(-low)
    assert mixture - likelihood == pytest.approx(np.log(20), abs=1e-3)

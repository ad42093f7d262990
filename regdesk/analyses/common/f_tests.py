"""A test of several coefficients at once, in a sentence: F, or χ² where it has no error df."""

import math

from regdesk.analyses.common.evidence import p_words
from regdesk.results.wording import Form, Number, Words, say
from regdesk.stats.estimates import FTest

_MOST_DF_WITH_DECIMALS = 1000
_ENDLESS_DF = 1e5
"""Pooling can give millions of degrees of freedom to a few hundred cases."""


def test_words(test: FTest, df_decimals: int = 1) -> Words:
    """As in “F(2, 114) = 5.66, p = .005”; nothing where there is no test."""
    if math.isnan(test.p):
        return ""
    return say("{statistic}, {p}", statistic=f_words(test, df_decimals), p=p_words(test.p))


def f_words(test: FTest, df_decimals: int = 1) -> Words:
    """The same without its p."""
    df1 = _degrees(test.df1, 2)
    if math.isinf(test.df2):
        return say("χ²({df}) = {value}", df=df1, value=Number(test.chi_square))
    df2 = _degrees(test.df2, df_decimals)
    return say("*F*({df1}, {df2}) = {f}", df1=df1, df2=df2, f=Number(test.f))


def _degrees(df: float, decimals: int) -> Number:
    if df % 1 and df > _ENDLESS_DF:
        return Number(math.inf, Form.COUNT)
    is_whole = round(df, 6) % 1 == 0 or df > _MOST_DF_WITH_DECIMALS
    return Number(df, Form.COUNT, None if is_whole else decimals)

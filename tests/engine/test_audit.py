"""Confidence and warnings, from evidence alone."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from unchart.audit.confidence import CEILINGS, TRUSTED, WEIGHTS, confidence
from unchart.audit.reasons import REASONS, warnings

EVIDENCE = st.dictionaries(st.sampled_from(sorted(REASONS)), st.floats(0, 1), max_size=6)


def test_all_that_can_lower_a_confidence_has_a_warning():
    assert {*json.loads(WEIGHTS.read_text()), *CEILINGS} - {"bias"} <= set(REASONS)


@settings(derandomize=True)
@given(EVIDENCE)
def test_a_reading_that_is_not_trusted_says_why(evidence):
    assert 0 <= confidence(evidence) < 1
    assert confidence(evidence) >= TRUSTED or warnings(evidence)


@settings(derandomize=True)
@given(EVIDENCE, EVIDENCE)
def test_more_evidence_never_raises_the_confidence(evidence, more):
    assert confidence(more | evidence) <= confidence(evidence)


def test_an_unread_multiplier_is_never_trusted():
    assert confidence({"stray_multiplier": 1}) < 0.5
    assert [warning.code for warning in warnings({"stray_multiplier": 1})] == ["multiplier_unread"]

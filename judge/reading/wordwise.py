"""Decode a cipher that keeps word boundaries, switching word by word between it and plain text."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import islice

from judge.reading.lexicon import token_score

Decoder = Callable[[str], str]

# What a switch costs, in log probability. Models switch at a line or a quote, seldom mid-sentence.
_AT_BREAK = 5.0
_MID_SENTENCE = 11.0
_OTHER_KEY_GAIN = 14.0
_SAMPLE = 80
# Distinct words. Any beyond these follow their neighbours, which keeps huge replies quick.
_MOST_WEIGHED = 5000


def decode_wordwise(text: str, decode: Decoder, relatives: Sequence[Decoder]) -> str:
    # Not `\s`, which takes in control characters that the paper's Atbash uses as letters.
    parts = re.split(r'([ \t\r\n"`*]+)', text)
    tokens, gaps = parts[::2], ["\n", *parts[1::2]]
    distinct = list(dict.fromkeys(tokens))
    readings = [{token: token for token in distinct}, {token: decode(token) for token in distinct}]
    if other := _best_relative(readings, relatives):
        readings.append({token: other(token) for token in distinct})
    scores = {
        token: [token_score(reading[token]) if rank < _MOST_WEIGHED else 0 for reading in readings]
        for rank, token in enumerate(distinct)
    }
    costs = [
        _AT_BREAK if gap != " " or before[-1:] in ".!?:" else _MID_SENTENCE
        for gap, before in zip(gaps, ["", *tokens], strict=False)
    ]
    path = _best_path([scores[token] for token in tokens], costs)
    parts[::2] = [readings[state][token] for state, token in zip(path, tokens, strict=True)]
    return "".join(parts)


def _best_relative(readings: list[dict[str, str]], relatives: Sequence[Decoder]) -> Decoder | None:
    """Another key, if it makes much better sense of the words that neither reading explains."""
    if not relatives:
        return None
    tokens = islice(readings[0], _MOST_WEIGHED)
    best = {token: max(token_score(reading[token]) for reading in readings) for token in tokens}
    puzzling = [token for token, score in best.items() if score < -5 - 2 * min(len(token), 6)]
    if not puzzling:
        return None
    sample = [token for token in puzzling if len(token) < 40][:_SAMPLE]

    def gain(decode: Decoder) -> float:
        return sum(max(token_score(decode(token)) - best[token], -1.0) for token in sample)

    winner = max(relatives, key=gain)
    return winner if gain(winner) > max(_OTHER_KEY_GAIN, 1.5 * len(sample)) else None


def _best_path(scores: list[list[float]], switch_costs: list[float]) -> list[int]:
    """Viterbi. A tie goes to the earlier reading, so plain text stays unless decoding helps."""
    states = range(len(scores[0]))
    totals = [0.0 for _ in states]
    origins = []
    for row, cost in zip(scores, switch_costs, strict=True):
        top = max(totals)
        leader, floor = totals.index(top), top - cost
        origins.append([state if totals[state] >= floor else leader for state in states])
        totals = [max(totals[state], floor) + row[state] for state in states]
    state = totals.index(max(totals))
    path = []
    for origin in reversed(origins):
        path.append(state)
        state = origin[state]
    return path[::-1]

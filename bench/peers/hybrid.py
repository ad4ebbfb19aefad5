"""What the labelling peers share: tables, multi-scale features, a sample of the rows, and counted transitions."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

TRENDS, SPEEDS = (0.03, 0.15, 0.6, 2), (0.05, 0.4)


def read(paths):
    tables = [pd.read_csv(path, dtype={"label": str}) for path in paths]
    return [table.drop(columns=["time", "label"]).to_numpy(float) for table in tables], [table.label for table in tables]


def encode(labels):
    names = sorted(pd.concat(labels).dropna().unique())
    return names, [pd.Categorical(each, names).codes for each in labels]


def rates_for(codes):
    """Of the running means, scaled to the typical sub-task's length in rows."""
    lengths = []
    for each in codes:
        edges = np.r_[0, np.flatnonzero(np.diff(each)) + 1, len(each)]
        lengths.extend(np.diff(edges)[each[edges[:-1]] >= 0])
    return 1 - np.exp(-1 / np.maximum(np.median(lengths) * np.array(TRENDS + SPEEDS), 0.5))


def past_features(signals, rates):
    speeds = np.abs(np.diff(signals, axis=0, prepend=signals[:1]))
    columns = []
    for k, rate in enumerate(rates):
        source = signals - signals[0] if k < len(TRENDS) else speeds
        mean = lfilter([rate], [1, rate - 1], source, axis=0)
        columns.append(source - mean if k < len(TRENDS) else np.sqrt(mean))
    return np.hstack(columns)


def sample_rows(codes, count):
    labelled = np.flatnonzero(codes >= 0)
    chances = np.bincount(codes[labelled])[codes[labelled]] ** -0.5
    return np.random.default_rng(0).choice(labelled, min(count, len(labelled)), replace=False, p=chances / chances.sum())


def count_moves(codes, states):
    start, matrix = np.full(states, 1e-2), np.full((states, states), 1e-6)
    for each in codes:
        known = each[each >= 0]
        start[known[0]] += 1
        np.add.at(matrix, (known[:-1], known[1:]), 1)
    return start / start.sum(), matrix / matrix.sum(axis=1, keepdims=True)

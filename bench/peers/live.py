"""One row at a time: running features, an SVM, a forward step, and an alarm on its likelihood."""

import numpy as np
from exchange import answer, best_time, given
from hybrid import TRENDS, count_moves, encode, past_features, rates_for, read, sample_rows
from sklearn.svm import SVC

signals, labels = read(given["train"])
names, codes = encode(labels)
rates, targets = rates_for(codes), np.concatenate(codes)
points = np.vstack([np.hstack([each, past_features(each, rates)]) for each in signals])
centre, spread = points.mean(axis=0), points.std(axis=0) + 1e-9
rows = sample_rows(targets, 3500)
# One multi-class model is the fastest way to call scikit-learn.
svm = SVC().fit((points[rows] - centre) / spread, targets[rows])
start, matrix = count_moves(codes, len(names))
[stream], _ = read([given["test"]])
is_trend = (np.arange(len(rates)) < len(TRENDS))[:, None]


def follow():
    means, previous, belief, fit, found = np.where(is_trend, stream[0], 0), stream[0], start, 0, []
    for row in stream:
        means += rates[:, None] * (np.where(is_trend, row, np.abs(row - previous)) - means)
        context = np.where(is_trend, row - means, np.sqrt(np.abs(means)))
        margins = svm.decision_function(((np.concatenate([row, context.ravel()]) - centre) / spread)[None])[0]
        belief = (belief @ matrix) * np.exp(margins - margins.max())
        fit += 0.05 * (np.log(belief.sum()) - fit)
        belief, previous = belief / belief.sum(), row
        found.append((names[belief.argmax()], fit < -3))
    return found


seconds, found = best_time(follow)
answer(seconds=seconds, labels=[label for label, _ in found])

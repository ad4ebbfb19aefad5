"""Reads, trains and labels, as a whole process. It learns off-line labels only, and no guard."""

import numpy as np
from exchange import answer, given
from hmmlearn.base import BaseHMM
from hybrid import count_moves, encode, past_features, rates_for, read, sample_rows
from lightgbm import LGBMClassifier

LEAN = dict(n_estimators=60, learning_rate=0.15, num_leaves=15, colsample_bytree=0.2, max_bin=63, reg_lambda=1)


class TreeHMM(BaseHMM):
    def _compute_log_likelihood(self, rows):
        return np.log(trees.predict_proba(rows) + 1e-6)


def features(signals):
    return np.hstack([signals, past_features(signals, rates), past_features(signals[::-1], rates)[::-1]])


signals, labels = read(given["train"])
names, codes = encode(labels)
rates, targets = rates_for(codes), np.concatenate(codes)
rows = sample_rows(targets, 8000 if given["lean"] else len(targets))
trees = LGBMClassifier(**(LEAN if given["lean"] else {}), n_jobs=1, verbose=-1)
trees.fit(np.vstack([features(each) for each in signals])[rows], targets[rows])
hmm = TreeHMM(len(names))
hmm.startprob_, hmm.transmat_ = count_moves(codes, len(names))
answer(labels=[np.array(names)[hmm.predict(features(each))] for each in read(given["test"])[0]])

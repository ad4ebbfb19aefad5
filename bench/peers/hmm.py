import numpy as np
from exchange import answer, best_time, given, load
from hmmlearn.base import BaseHMM


class ScoredHMM(BaseHMM):
    def _compute_log_likelihood(self, scores):
        return scores

    def _compute_likelihood(self, scores):
        return np.exp(scores)


def model(implementation):
    hmm = ScoredHMM(len(given["start"]), implementation=implementation)
    hmm.startprob_, hmm.transmat_ = np.array(given["start"]), np.array(given["matrix"])
    return hmm


scores = load("scores")
viterbi_seconds, (_, path) = best_time(lambda: model("log").decode(scores))
smoothings = {}
for kind in ("log", "scaling"):
    seconds, (log_likelihood, _) = best_time(lambda: model(kind).score_samples(scores))
    smoothings[kind] = dict(seconds=seconds, logLikelihood=log_likelihood)
answer(viterbiSeconds=viterbi_seconds, path=path, smoothings=smoothings)

import numpy as np
from exchange import answer, best_time, given, load

if given["intel"]:
    from sklearnex.svm import SVC
else:
    from sklearn.svm import SVC

points, classes, queries = load("points"), load("classes"), load("queries")


def train():
    options = dict(C=given["cost"], gamma=given["gamma"], cache_size=512)
    return [SVC(**options).fit(points, classes == each) for each in np.unique(classes)]


train_seconds, machines = best_time(train)
decide_seconds, decisions = best_time(lambda: np.column_stack([each.decision_function(queries) for each in machines]))
answer(trainSeconds=train_seconds, decideSeconds=decide_seconds, decisions=decisions.ravel())

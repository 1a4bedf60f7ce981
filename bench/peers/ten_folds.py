"""Prints the seconds that fitting and scoring ten folds takes, without reading them."""
import sys
import time
import warnings

import numpy as np
from scipy import sparse
from sklearn import ensemble, linear_model, naive_bayes, pipeline, preprocessing, svm, tree
from threadpoolctl import threadpool_limits

name, folder = sys.argv[1:]
warnings.simplefilter("ignore")
LEARNERS = {
    "bayes": naive_bayes.GaussianNB,
    "logistic": lambda: pipeline.make_pipeline(preprocessing.StandardScaler(with_mean=False), linear_model.LogisticRegression(C=5e7, tol=1e-5, max_iter=500)),
    "svm": lambda: pipeline.make_pipeline(preprocessing.MaxAbsScaler(), svm.SVC(kernel="linear")),
    "boosted-stumps": lambda: ensemble.AdaBoostClassifier(tree.DecisionTreeClassifier(criterion="entropy", max_depth=1), n_estimators=10),
}


def read(file):
    lines = open(f"{folder}/{file}").read().splitlines()
    start = lines.index("@data")
    row, column, value = np.array([(row, *cell.split()) for row, line in enumerate(lines[start + 1 :]) for cell in line[1:-1].split(",")], dtype=np.int32).T
    table = sparse.csr_matrix((value.astype(np.float32 if name == "boosted-stumps" else float), (row, column)))
    # Its normal naive Bayes takes only dense rows.
    return table[:, :-1].toarray() if name == "bayes" else table[:, :-1], table[:, -1].toarray().ravel()


folds = [(read(f"train{fold}.arff"), read(f"test{fold}.arff")) for fold in range(10)]
with threadpool_limits(1):
    started = time.perf_counter()
    right = np.concatenate([LEARNERS[name]().fit(*train).predict(rows) == labels for train, (rows, labels) in folds])
print(f"{time.perf_counter() - started} accuracy {right.mean():.3f}")

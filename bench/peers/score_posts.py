"""The default model's n-grams and logistic regression. It has no lexicon and no context, which favours it."""
import os
import pickle
import sys

import pandas as pd
from joblib import Parallel, delayed
from sklearn import compose, linear_model, pipeline
from sklearn.feature_extraction.text import TfidfVectorizer

action, forum, saved = sys.argv[1:]


def chunks():
    for chunk in pd.read_json(f"{forum}/posts.jsonl", lines=True, chunksize=20_000):
        yield chunk.assign(whole=chunk.title + "\n" + chunk.text)[["id", "title", "whole", "status"]]


def score(model, chunk):
    chances = model.predict_proba(chunk)
    return pd.DataFrame(dict(id=chunk.id, quit=chances[:, 0], status=model.classes_[chances.argmax(1)]))


if action == "fit":
    labelled = pd.concat(chunk.dropna(subset="status") for chunk in chunks())
    tfidf = lambda **options: TfidfVectorizer(min_df=5, sublinear_tf=True, **options)
    features = compose.make_column_transformer(
        (tfidf(ngram_range=(1, 2)), "whole"), (tfidf(), "title"), (tfidf(analyzer="char_wb", ngram_range=(4, 4)), "whole")
    )
    model = pipeline.make_pipeline(features, linear_model.LogisticRegression(C=4, max_iter=500)).fit(labelled, labelled.status)
    pickle.dump(model, open(saved, "wb"))
else:
    model = pickle.load(open(saved, "rb"))
    scores = pd.concat(Parallel(os.cpu_count())(delayed(score)(model, chunk) for chunk in chunks()))
    print(f"{len(scores)} posts, {len(scores.to_csv(index=False)) / 1e6:.0f} MB of CSV")

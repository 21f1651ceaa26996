"""The one-versus-one and one-versus-all wrappers."""

import pytest
from numpy.testing import assert_array_equal
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.naive_bayes import GaussianNB
from sklearn.utils.estimator_checks import parametrize_with_checks

from pysml import svm


class PredictOnlyClassifier(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.model_ = GaussianNB().fit(X, y)
        return self

    def predict(self, X):
        return self.model_.predict(X)


@pytest.mark.parametrize(
    "classifier", [svm.SVMPath(kernel="rbf"), GaussianNB(), PredictOnlyClassifier()]
)
def test_multiclass_wrappers_accept_any_classifier(iris, classifier):
    x, y = iris.iloc[:, :4], iris.Species
    one_vs_one = svm.OneVsOneClassifier(classifier).fit(x, y)
    one_vs_all = svm.OneVsAllClassifier(classifier).fit(x, y)
    assert one_vs_one.pairs_[0] == ("setosa", "versicolor")
    assert (one_vs_one.votes(x).sum(axis=1) == 3).all()
    assert_array_equal(
        one_vs_all.classes_[one_vs_all.scores(x).argmax(axis=1)], one_vs_all.predict(x)
    )
    assert min(one_vs_one.score(x, y), one_vs_all.score(x, y)) > 0.9


@pytest.mark.slow
@parametrize_with_checks([svm.OneVsOneClassifier(svm.SVC()), svm.OneVsAllClassifier(svm.SVC())])
def test_estimator_passes_scikit_learn_check(estimator, check):
    check(estimator)

from pysml_validation.core.suite import list_package_cases


def test_svm_cases_cover_many_calls_and_data_sets():
    cases = [case for case in list_package_cases("e1071") if case.adapter.model_type == "svm"]
    fits = [c for c in cases if not c.workaround and "invalid input" not in c.adapter.title]
    assert len(fits) >= 100
    assert len({case.data.name for case in fits}) >= 10

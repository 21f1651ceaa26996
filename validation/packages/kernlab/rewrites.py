"""Changes to R's side of a `ksvm` call that avoid its defects."""

from dataclasses import replace

from ...core.fit_call import FitCall


def select_subset_rows(call: FitCall) -> FitCall | None:
    """Select the rows of `subset` before the call."""
    if "subset" not in call.arguments:
        return None
    pairs = zip(call.node.keywords, call.node.arguments, strict=True)
    keywords, arguments = zip(*(pair for pair in pairs if pair[0] != "subset"), strict=True)
    call = replace(call, node=replace(call.node, keywords=keywords, arguments=arguments))
    if call.formula:
        selection = "train <- train[subset, , drop = FALSE]\n"
    else:
        selection = "x <- as.matrix(x)[subset, , drop = FALSE]\n"
        selection += "y <- y[subset]\n" * call.has_response
    return call.wrap_code("local({\n" + selection + "{}\n})")


def keep_remaining_weights(call: FitCall) -> FitCall | None:
    """Give a resampling fit that lacks a class the weights of the other classes."""
    names = call.arguments.keys()
    if "class.weights" not in names or not names & {"cross", "prob.model"}:
        return None
    return replace(
        call, template=call.template.replace("{}", "fit_ksvm_with_remaining_weights({})")
    )

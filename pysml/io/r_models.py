"""Selection of the model in an R file, and dispatch to its converter."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from .._core.errors import InputError, quote_names, suggest_name
from .r_fields import report_malformed_model
from .r_file import read_r_file
from .r_objects import RList, RObject, RValue

# By an object's first class, the module whose `from_r_object` converts it. A subclass such as
# "negbin" or "mlm" has its own methods in R, so it does not count as its parent class.
_CONVERTERS = {
    "svm": "pysml.r.e1071._from_r",
    "svm.formula": "pysml.r.e1071._from_r",
    "ksvm": "pysml.r.kernlab._from_r",
    "gbm": "pysml.r.gbm._from_r",
    "rpart": "pysml.r.rpart._from_r",
    "tree": "pysml.r.tree._from_r",
    "singlenode": "pysml.r.tree._from_r",
    "randomForest": "pysml.r.randomforest._from_r",
    "randomForest.formula": "pysml.r.randomforest._from_r",
    "gam": "pysml.r.mgcv._from_r",
    "bam": "pysml.r.mgcv._from_r",
    "lda": "pysml.r.mass._from_r",
    "qda": "pysml.r.mass._from_r",
    "train": "pysml.r.caret._from_r",
    "lm": "pysml.r.stats._from_r",
    "glm": "pysml.r.stats._from_r",
}
_SUPPORTED_MODELS_MESSAGE = (
    "pysml converts the models of e1071::svm, kernlab::ksvm, gbm, rpart, tree, randomForest, "
    "MASS::lda, MASS::qda, mgcv::gam, lm and glm."
)


def load_r_model(path: Path, name: str | None) -> Any:
    """Convert the model in `path`: the variable `name`, or else the only one."""
    content = read_r_file(path)
    roots = content.variables if content.is_workspace else {"": content.value}
    objects = dict(item for key, value in roots.items() for item in _list_objects(key, value))
    if name is not None and name not in objects:
        hint = suggest_name(name, filter(None, objects))
        raise InputError(f"{path} has no model named {name!r}. {hint}")
    objects = objects if name is None else {name: objects[name]}
    models = {key: value for key, value in objects.items() if value.classes[0] in _CONVERTERS}
    if len(models) > 1:
        raise InputError(f"{path} holds the models {quote_names(models)}. Choose one with name=.")
    if not models:
        classes = dict.fromkeys(value.classes[0] for value in objects.values())
        description = f"an R object of class {quote_names(classes)}" if classes else "no model"
        raise InputError(f"{path} holds {description}. {_SUPPORTED_MODELS_MESSAGE}")
    (model,) = models.values()
    return _convert_model(model, path)


def convert_nested_models(source: RValue, converted: Any, path: Path) -> Any:
    """Replace the models in `converted`, the Python form of `source`, by pysml models."""
    root = [converted]
    pending: list[tuple[RValue, Any, Any]] = [(source, root, 0)]
    while pending:
        value, container, key = pending.pop()
        if not isinstance(value, RList):
            continue
        if value.classes and value.classes[0] in _CONVERTERS:
            container[key] = _convert_model(value, path)
        elif isinstance(items := container[key], (list, dict)):
            keys = list(items) if isinstance(items, dict) else range(len(items))
            pending += [(item, items, k) for item, k in zip(value.values, keys, strict=True)]
    return root[0]


def convert_r_model(model: RObject) -> Any:
    """Convert `model` by its first class. A converter calls this for a model inside its own."""
    return import_module(_CONVERTERS[model.classes[0]]).from_r_object(model)


def _convert_model(model: RObject, path: Path) -> Any:
    with report_malformed_model(f"the R {model.classes[0]} in {path}"):
        return convert_r_model(model)


def _list_objects(name: str, value: RValue) -> Iterator[tuple[str, RObject]]:
    """Yield `value` and its named elements, as "list$element", if they have a class attribute."""
    if value is not None and value.classes:
        yield name, value
    if isinstance(value, RList) and not (value.classes and value.classes[0] in _CONVERTERS):
        for key, element in zip(value.names, value.values, strict=False):
            if key and element is not None and isinstance(element, RList) and element.classes:
                yield f"{name}${key}" if name else key, element

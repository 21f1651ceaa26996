"""The parsed object tree equals the result of R's `readRDS`."""

import pytest

from pysml import InputError, datasets
from pysml.io import r_objects as objects
from pysml.io import read_r_file
from pysml.io.r_strings import _MINIMUM_BULK_LENGTH
from pysml.r import base


def tokenize_object(value, visited):
    """Yield the tokens that `tokenize_object` in describe_objects.R gives for the same object."""
    while isinstance(value, objects.RPromise):
        value = value.expression
    if value is None:
        yield "NULL"
    elif isinstance(value, objects.RSymbol):
        yield from ("symbol", value.name)
    elif isinstance(value, objects.REnvironment) and value.name:
        yield value.name
    elif value in visited:
        yield f"environment {visited.index(value) + 1}"
    else:
        yield value.type
        yield from ["isS4"] * value.is_s4
        yield from tokenize_content(value, visited)
        yield "attributes"
        for name in sorted(value.attributes):
            yield name
            yield from tokenize_object(value.attributes[name], visited)
        yield "end"


def tokenize_content(value, visited):
    if isinstance(value, objects.RVector):
        for element, is_na in zip(value.values.tolist(), value.find_na(), strict=True):
            if value.type == "character":
                yield "<missing>" if is_na else element
            else:
                yield "NA" if is_na else f"{element.real:.17g}"
    elif isinstance(value, objects.RList):
        names = value.names if isinstance(value, objects.RPairlist) else [""] * len(value)
        for name, element in zip(names, value.values, strict=True):
            yield name
            yield from tokenize_object(element, visited)
    elif isinstance(value, objects.RPrimitive):
        yield value.name
    elif isinstance(value, objects.RClosure):
        for part in (value.formals, value.body, value.environment):
            yield from tokenize_object(part, visited)
    elif isinstance(value, objects.REnvironment):
        visited.append(value)
        yield from ["locked"] * value.is_locked
        yield from tokenize_object(value.parent, visited)
        for name in sorted(value.bindings):
            yield name
            yield from ["active"] * (name in value.active_bindings)
            yield from ["locked"] * (name in value.locked_bindings)
            if name not in value.active_bindings and name != "...":
                yield from tokenize_object(value.bindings[name], visited)


@pytest.fixture
def save_rds(run_r, tmp_path):
    """Save the value of R code, and return the path."""

    def save_rds(code, arguments="compress = FALSE"):
        path = tmp_path / "object.rds"
        run_r(f"saveRDS({{{code}}}, path, {arguments})", path=str(path))
        return path

    return save_rds


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("format", ["xdr", "native", "ascii", "hexadecimal"])
def test_every_object_type_matches_r(run_r, tmp_path, format, version):
    path = tmp_path / "objects.rds"
    expected = run_r(
        """write_object(generate_objects(), path, "rds", format, version, "none")
           tokenize_object(readRDS(path))""",
        path=str(path),
        format=format,
        version=version,
    )
    content = read_r_file(path)
    assert (content.format_version, content.is_workspace) == (version, False)
    assert len(expected) > 20_000
    actual, expected = list(tokenize_object(content.value, [])), expected.tolist()
    for start in range(0, max(len(actual), len(expected)), 20):  # Short diffs on failure.
        assert actual[start : start + 20] == expected[start : start + 20]


@pytest.mark.parametrize("is_ascii", [False, True])
def test_version_1_workspace_matches_r(run_r, tmp_path, is_ascii):
    path = tmp_path / "old.RData"
    expected = run_r(
        """shared <- new.env(parent = globalenv()); shared$self <- shared
           value <- list(iris, c(1i, NA), c("a b", "", NA), NULL, sum, quote(f(a, b = )), shared,
                         eval(quote(function(a, b = 2) a), shared), expression(1), c(TRUE, NA))
           save(value, file = path, version = 1, ascii = is_ascii)
           tokenize_object(get(load(path)))""",
        path=str(path),
        is_ascii=is_ascii,
    )
    assert [*tokenize_object(read_r_file(path).variables["value"], [])] == expected.tolist()
    assert datasets.read(path)["Species"].equals(datasets.load("iris")["Species"])


def test_fitted_model_retains_its_call_and_formula(save_rds):
    model = read_r_file(save_rds("glm(am ~ log(wt), binomial, mtcars)")).value
    assert model.classes == ("glm", "lm")
    assert model["call"].function.name == "glm"
    assert [name for name, _ in model["call"].arguments] == ["formula", "family", "data"]
    assert model["terms"].classes == ("terms", "formula")
    assert model["terms"][2].function.name == "log"
    assert model["coefficients"].names == ["(Intercept)", "log(wt)"]
    assert model["family"]["linkinv"].environment.name == "namespace:stats"
    assert model["family"]["variance"].bytecode.constants[0] is model["family"]["variance"].body


def test_promises_and_dots_are_not_evaluated(save_rds):
    bindings = read_r_file(save_rds("generate_objects()$call_frame")).value.bindings
    assert bindings["a"].is_evaluated
    assert bindings["a"].value.values.tolist() == [2]
    assert not bindings["b"].is_evaluated
    assert bindings["b"].expression.function.name == "stop"
    assert (bindings["..."].type, bindings["..."].names) == ("...", ["", "k"])


def test_hash_table_retains_its_keys_and_values(save_rds):
    table = read_r_file(save_rds("h <- utils::hashtab(); h[[c(1, 2)]] <- 'a'; h")).value
    (chain,) = filter(None, table[0].protected.values)
    assert (chain.tags[0].values.tolist(), chain[0].values.tolist()) == ([1, 2], ["a"])


def test_persistent_reference_retains_its_keys(save_rds):
    path = save_rds(
        "e <- new.env(); list(e, quote(a), quote(a))", "refhook = function(e) c('k', 'l')"
    )
    reference, first, second = read_r_file(path).value.values
    assert reference.keys == ["k", "l"]
    assert first is second
    assert first.name == "a"


def test_weak_reference_takes_a_reference_index(run_r, tmp_path):
    """Base R cannot create a weak reference, but it reads one and saves it again."""
    path = tmp_path / "weak.rds"
    run_r(
        """bytes <- serialize(NULL, NULL); bytes[length(bytes)] <- as.raw(23)
           weak <- unserialize(bytes); saveRDS(list(weak, quote(a), weak, quote(a)), path)""",
        path=str(path),
    )
    values = read_r_file(path).value.values
    assert [value.type for value in values] == ["weakref", "symbol"] * 2
    assert values[0] is values[2]


def test_memory_mapped_vector_error_identifies_its_class(run_r, tmp_path):
    path, mapped = tmp_path / "mapped.rds", tmp_path / "numbers.bin"
    run_r(
        """writeBin(c(1, 2), mapped)
           x <- .Internal(mmap_file(mapped, "double", TRUE, FALSE, TRUE))
           saveRDS(list2DF(list(x = x)), path)""",
        path=str(path),
        mapped=str(mapped),
    )
    assert read_r_file(path).value["x"].class_name == "mmap_real"
    with pytest.raises(InputError, match=r"ALTREP class 'mmap_real'.*version = 2"):
        datasets.read(path)


def test_depth_and_length_are_not_limited_by_the_call_stack(save_rds):
    path = save_rds(
        """nested <- data.frame(y = 1); call <- quote(x)
           for (i in 1:3000) { nested <- list(nested); call <- call("+", call, 1) }
           list(nested = nested, call = call, pairs = as.pairlist(as.list(1:50000)))"""
    )
    content = read_r_file(path).value
    call, depth = content["call"], 0
    while isinstance(call, objects.RCall):
        call, depth = call[1], depth + 1
    assert (depth, len(content["pairs"])) == (3000, 50_000)
    assert datasets.read(path)["y"].tolist() == [1]
    assert base.readRDS(path)["pairs"][-1].tolist() == [50_000]


def test_huge_sequence_is_not_expanded(save_rds):
    path = save_rds("list(d = data.frame(y = 1), huge = 1:1e12)")
    assert len(read_r_file(path).value["huge"]) == 10**12
    assert datasets.read(path)["y"].tolist() == [1]
    with pytest.raises(InputError, match="1000000000000 numbers is too long"):
        base.readRDS(path)


def test_long_vector_length_is_read(save_rds):
    """R uses two words only above 2^31 - 1 elements, so a short vector is rewritten that way."""
    path = save_rds("c(1.5, 2.5)")
    content = path.read_bytes()
    path.write_bytes(content[:-20] + b"\xff" * 4 + bytes(4) + content[-20:])
    assert read_r_file(path).value.values.tolist() == [1.5, 2.5]


@pytest.mark.parametrize("penalty", [0, -3, 6])
def test_deferred_strings_equal_as_character(r, save_rds, penalty):
    path = save_rds(
        f"""set.seed(1); options(scipen = {penalty})
            digits <- sample(14, 3000, TRUE)
            as.character(signif(rnorm(3000), digits) * 10^sample(-12:17, 3000, TRUE))"""
    )
    strings = read_r_file(path).value
    assert isinstance(strings, objects.RLazyVector)
    assert strings.values.tolist() == r("readRDS(path)", path=str(path)).tolist()


@pytest.mark.parametrize("format", ["xdr", "native"])
@pytest.mark.parametrize("last", ["'plain'", "iconv('\\u00c3\\u00a9', 'UTF-8', 'latin1')"])
def test_long_character_vector_is_decoded(run_r, tmp_path, format, last):
    path = tmp_path / "strings.rds"
    count = _MINIMUM_BULK_LENGTH // 4
    run_r(
        f"""strings <- c(rep(c("a", NA, "", "\\u00e9\\u4e2d"), count), {last})
            write_object(list(strings, 7), path, "rds", format, 3, "none")""",
        count=count,
        path=str(path),
        format=format,
    )
    strings, following = base.readRDS(path)
    assert strings.tolist() == ["a", None, "", "é中"] * count + ["plain" if "pl" in last else "Ã©"]
    assert following.tolist() == [7]


def test_arrow_vector_is_read_from_its_altrep_state(tmp_path):
    """Base R cannot create one, so the file is written by hand, in the ASCII format."""
    description = "2 1 262153 23 arrow::array_dbl_vector 2 1 262153 5 arrow 2 13 1 14 254"
    tokens = f"A 3 263427 197888 5 UTF-8 238 {description} 14 2 1.5 2.5 254".split()
    (tmp_path / "arrow.rds").write_text("\n".join([*tokens, ""]))
    assert base.readRDS(tmp_path / "arrow.rds").tolist() == [1.5, 2.5]


def test_calls_in_bytecode_can_share_their_arguments(run_r, tmp_path):
    """Only C code creates such calls. This is `function() c(f(1L, 2L), g(1L, 2L))`."""
    definition = "244 0 2 254 0 13 1 1 2 254 0 13 1 2 0 254"
    first, second = f"6 254 0 1 262153 1 f {definition}", "6 254 0 1 262153 1 g 243 0"
    source = f"6 254 0 1 262153 1 c 2 254 {first} 2 254 {second} 0 254"
    tokens = f"A 2 263427 131840 1027 253 254 21 2 13 2 12 1 1 {source}".split()
    path = tmp_path / "shared.rds"
    path.write_text("\n".join([*tokens, ""]))
    expected = run_r("tokenize_object(readRDS(path))", path=str(path)).tolist()
    assert expected.count("integer") == 4
    assert [*tokenize_object(read_r_file(path).value, [])] == expected

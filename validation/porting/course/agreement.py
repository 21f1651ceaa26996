"""Finding, for each function of a helper file, one translation that suits all its callers.

A function is translated for the types of its arguments. If that gives two scripts different code,
each translates it again for the join of all their types. A script imports only a definition that
equals its own translation, so the proofs that its code relies on also hold for the module.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..analysis.joins import Symbols, erase_sizes, join_all
from ..analysis.types import ValueType
from ..frontend.replies import iterate_replies
from ..frontend.script import Script
from ..lowering.facts import ProgramFacts
from ..lowering.plan import Plan
from ..lowering.program import lower_program
from ..lowering.scope import Scope, Signature
from ..verify.r_runner import open_script_session, parse_replies, run_in_r
from .definitions import Definition, extract_definitions, select_complete_keys
from .discovery import join_path
from .helper_code import DefinitionKey, HelperCode
from .modules import Module, SharedCode, render_module

_MAX_ROUND_COUNT = 5
Signatures = dict[DefinitionKey, Signature]


@dataclass(frozen=True)
class CallerRun:
    """R's `replies` for `script`, which sources the files `helpers`."""

    script: Script
    replies: bytes
    helpers: list[Path]


@dataclass(frozen=True)
class _Caller:
    """A script's helper code. `unused_keys` are the functions that it does not translate."""

    code: HelperCode
    unused_keys: frozenset[DefinitionKey]


@dataclass(frozen=True)
class _Proposal:
    """One caller's translations, and the calls that they suit."""

    definitions: dict[DefinitionKey, Definition]
    signatures: Signatures


def run_caller(script: Script, timeout_seconds: float) -> CallerRun:
    """Run `script` in R, to find the files that it sources and how it calls their functions."""
    with open_script_session(script, timeout_seconds) as session:
        run = run_in_r(session, script, continues_after_error=True)
        if run.is_recorded or run.has_crashed:
            return CallerRun(script, b"", [])
        replies = session.reply_path.read_bytes()
    paths = dict.fromkeys(run.program.sourced_paths.values())
    return CallerRun(script, replies, [join_path(script.path.parent, path) for path in paths])


def build_shared_plan(
    plan: Plan, code: HelperCode, signatures: Signatures, unused_keys: Sequence[DefinitionKey]
) -> Plan:
    """Return a copy of `plan` in which the helpers' functions also suit `signatures`."""
    copies: dict[str, Any] = {name: copy(value) for name, value in vars(plan).items()}
    copies["signatures"] = {
        function_id: signature
        for key, signature in signatures.items()
        for function_id in code.list_function_ids(key)
    }
    copies["unused_functions"] = {k for key in unused_keys for k in code.list_function_ids(key)}
    return replace(plan, **copies)


def build_shared_code(runs: Sequence[CallerRun], paths: Mapping[Path, Path]) -> SharedCode:
    """Return the modules for the scripts of `runs`. `paths` has the path of each helper's."""
    callers = _list_callers(runs)
    proposals, signatures = _reconcile_callers(callers)
    definitions = _select_definitions(proposals, paths)
    modules = {
        helper: _build_module(helper, definitions, paths, callers)
        for helper in sorted({helper for helper, _ in definitions})
    }
    fingerprints = {key: item.fingerprint for key, item in definitions.items()}
    return SharedCode(modules, fingerprints, signatures)


def _list_callers(runs: Sequence[CallerRun]) -> list[_Caller]:
    """A function that no script calls is translated for any arguments, in an additional caller."""
    callers = []
    for run in runs:
        r_run = parse_replies(run.script, list(iterate_replies(run.replies)))
        code = HelperCode(ProgramFacts(r_run.program, r_run.trace), run.script.path.parent)
        callers.append(_Caller(code, frozenset(code.list_unused_keys())))
    covered = {key for item in callers for key in item.code.definitions.keys() - item.unused_keys}
    for caller in list(callers):
        if uncalled := caller.unused_keys - covered:
            covered |= uncalled
            effects = caller.code.facts.effects
            nodes = (item.node for key in uncalled for item in caller.code.definitions[key])
            names = {name for node in nodes for name in effects.list_reachable_names(node)}
            unused_keys = (key for key in caller.unused_keys - uncalled if key[1] not in names)
            callers.append(_Caller(caller.code, frozenset(unused_keys)))
    return callers


def _reconcile_callers(callers: Sequence[_Caller]) -> tuple[list[_Proposal], Signatures]:
    """Widen the functions on which `callers` disagree, unless that makes them call R."""
    signatures, fixed_keys = Signatures(), set[DefinitionKey]()
    for round_number in range(1, _MAX_ROUND_COUNT + 1):
        proposals = [_translate_helpers(caller, signatures) for caller in callers]
        counts = Counter(key for proposal in proposals for key in proposal.definitions)
        if round_number == 1:
            initial_counts = counts
        fixed_keys |= {key for key in signatures if counts[key] < initial_counts[key]}
        widened = signatures | _join_conflicting_signatures(proposals)
        widened = {key: item for key, item in widened.items() if key not in fixed_keys}
        if widened == signatures or round_number == _MAX_ROUND_COUNT:
            break
        signatures = widened
    return proposals, signatures


def _translate_helpers(caller: _Caller, signatures: Signatures) -> _Proposal:
    code, unused_keys = caller.code, caller.unused_keys
    plan = build_shared_plan(Plan(internal_errors={}), code, signatures, list(unused_keys))
    lowered = lower_program(code.facts, plan)
    definitions, _ = extract_definitions(code, lowered.blocks)
    required: Signatures = {}
    for key in code.definitions.keys() - unused_keys:
        if scopes := list(filter(None, map(lowered.scopes.get, code.list_function_ids(key)))):
            required[key] = _join_signatures(list(map(_extract_signature, scopes)))
    return _Proposal({k: d for k, d in definitions.items() if k not in unused_keys}, required)


def _join_conflicting_signatures(proposals: Sequence[_Proposal]) -> Signatures:
    signatures = {}
    for key in {key for proposal in proposals for key in proposal.signatures}:
        voters = [p for p in proposals if key in p.definitions and key in p.signatures]
        if len({proposal.definitions[key].fingerprint for proposal in voters}) > 1:
            signatures[key] = _join_signatures([proposal.signatures[key] for proposal in voters])
    return signatures


def _extract_signature(scope: Scope) -> Signature:
    entries = scope.entry_types.items()
    types = {name: _make_portable(item) for (owner, name), item in entries if owner is scope}
    omitted_names, lazy_names = frozenset(scope.omitted_names), frozenset(scope.lazy_names)
    return Signature(types, omitted_names, lazy_names, scope.is_result_used)


def _make_portable(value_type: ValueType) -> ValueType:
    """Remove the size symbols and syntax nodes, which belong to one script."""
    return erase_sizes(value_type).update(
        origins=frozenset(),
        parts={name: _make_portable(part) for name, part in value_type.parts.items()},
        item=value_type.item and _make_portable(value_type.item),
    )


def _join_signatures(signatures: Sequence[Signature]) -> Signature:
    types: dict[str, list[ValueType]] = {}
    for name, item in (pair for other in signatures for pair in other.parameter_types.items()):
        types.setdefault(name, []).append(item)
    return Signature(
        {name: erase_sizes(join_all(Symbols(), items)) for name, items in types.items()},
        frozenset[str]().union(*(item.omitted_names for item in signatures)),
        frozenset[str]().union(*(item.lazy_names for item in signatures)),
        any(item.is_result_used for item in signatures),
    )


def _select_definitions(
    proposals: Sequence[_Proposal], paths: Mapping[Path, Path]
) -> dict[DefinitionKey, Definition]:
    """Return the most frequent translation of each definition, if some caller can import it."""
    votes = Counter((k, d.fingerprint) for p in proposals for k, d in p.definitions.items())
    winners = {key: fingerprint for (key, fingerprint), _ in reversed(votes.most_common())}
    selected: dict[DefinitionKey, Definition] = {}
    for proposal in proposals:
        matching = {
            key: item
            for key, item in proposal.definitions.items()
            if key[0] in paths and item.fingerprint == winners[key]
        }
        selected |= {key: matching[key] for key in select_complete_keys(matching)}
    return selected


def _build_module(
    helper: Path,
    definitions: Mapping[DefinitionKey, Definition],
    paths: Mapping[Path, Path],
    callers: Sequence[_Caller],
) -> Module:
    code = next(c.code for c in callers if any(key[0] == helper for key in c.code.definitions))
    has_effects = any(item.helper == helper for item in code.list_effect_statements())
    keys = [key for key in code.definitions if key[0] == helper]
    own = [item for key, item in definitions.items() if key[0] == helper]
    return Module(
        paths[helper],
        render_module(helper, definitions, paths),
        frozenset(key[0] for item in own for key in item.dependencies) - {helper},
        len({item.position for item in code.statements if item.helper == helper}),
        not has_effects and all(key in definitions for key in keys),
    )

"""The problems of Breiman (1996), Breiman et al. (1984) and Friedman (1991)."""

import numpy as np

from ..._core.types import Floats
from .sampler import LabeledPoints, Sampler

# By class, the peaks of the two triangular waves that it mixes.
_WAVE_PEAKS = np.array([[7, 15], [7, 11], [15, 11]])
_WAVE_LENGTH, _WAVE_HEIGHT = 21, 6


def simulate_twonorm(sampler: Sampler, row_count: int, dimension: int) -> LabeledPoints:
    mean = np.full(dimension, 2 / np.sqrt(dimension))
    return sampler.draw_halves(
        row_count,
        lambda size: sampler.draw_normal(size, mean),
        lambda size: sampler.draw_normal(size, -mean),
    )


def simulate_ringnorm(sampler: Sampler, row_count: int, dimension: int) -> LabeledPoints:
    return sampler.draw_halves(
        row_count,
        lambda size: sampler.draw_normal(size, np.zeros(dimension), 2),
        lambda size: sampler.draw_normal(size, np.full(dimension, 1 / np.sqrt(dimension))),
    )


def simulate_threenorm(sampler: Sampler, row_count: int, dimension: int) -> LabeledPoints:
    shift = 2 / np.sqrt(dimension)

    def draw_mixture(size: int) -> Floats:
        choices, noise = sampler.draw_mixed_rows(size, 1, dimension)
        return np.where(choices < 0.5, -shift, shift) + noise

    def draw_alternating(size: int) -> Floats:
        return (
            np.resize([shift, -shift], dimension) + sampler.draw_mixed_rows(size, 0, dimension)[1]
        )

    return sampler.draw_halves(row_count, draw_mixture, draw_alternating)


def simulate_waveform(sampler: Sampler, row_count: int) -> LabeledPoints:
    uniforms, noise = sampler.draw_mixed_rows(row_count, 2, _WAVE_LENGTH)
    classes, weights = (len(_WAVE_PEAKS) * uniforms[:, 0]).astype(np.int64), uniforms[:, 1:]
    distances = np.abs(np.arange(1, _WAVE_LENGTH + 1) - _WAVE_PEAKS.T[:, :, None])
    first, second = np.maximum(_WAVE_HEIGHT - distances, 0.0)
    return LabeledPoints(
        weights * first[classes] + (1 - weights) * second[classes] + noise, classes
    )


def simulate_friedman1(sampler: Sampler, row_count: int, sd: float) -> tuple[Floats, Floats]:
    x = sampler.draw_uniform(row_count, 0, np.ones(10))
    mean = 10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2
    return x, mean + 10 * x[:, 3] + 5 * x[:, 4] + sampler.draw_normal(row_count, 0, sd)


def simulate_circuit(
    sampler: Sampler, row_count: int, sd: float, is_phase: bool
) -> tuple[Floats, Floats]:
    """The response is the impedance or the phase shift of a series circuit."""
    x = sampler.draw_uniform(row_count, (0, 40 * np.pi, 0, 1), (100, 560 * np.pi, 1, 11))
    resistance, frequency, inductance, capacitance = x.T
    reactance = frequency * inductance - 1 / (frequency * capacitance)
    mean = np.arctan(reactance / resistance) if is_phase else np.sqrt(resistance**2 + reactance**2)
    return x, mean + sampler.draw_normal(row_count, 0, sd)


def simulate_peak(sampler: Sampler, row_count: int, dimension: int) -> tuple[Floats, Floats]:
    uniforms, directions = sampler.draw_mixed_rows(row_count, 1, dimension)
    radii = 3 * uniforms[:, 0]
    lengths = np.sqrt(np.einsum("ij,ij->i", directions, directions))
    return directions * (radii / lengths)[:, None], 25 * np.exp(-0.5 * radii**2)

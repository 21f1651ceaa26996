"""Classification problems whose classes are geometric figures."""

import itertools
import math

import numpy as np

from ..._core.types import Floats, Ints
from .sampler import LabeledPoints, Sampler

# By class, the lower and the upper corner.
_CUBOIDS = (
    ((0, 0.75, 0.75), (1, 1, 1)),
    ((0.75, 0, 0), (1, 0.25, 1)),
    ((0, 0, 0), (0.25, 1, 0.25)),
    ((0.4, 0.4, 0.4), (0.6, 0.6, 0.6)),
)


def simulate_ring_of_normals(
    sampler: Sampler, row_count: int, class_count: int, radius: float, sd: float
) -> LabeledPoints:
    classes = sampler.rng.draw_sample(class_count, row_count, True)
    angles = np.pi / 4 + np.arange(class_count) * 2 * np.pi / class_count
    centers = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return LabeledPoints(
        sampler.draw_normal(row_count, np.zeros(2), sd) + centers[classes], classes
    )


def simulate_cassini(sampler: Sampler, sizes: Ints) -> LabeledPoints:
    return LabeledPoints.from_blocks(list(map(sampler.draw_cassini_cluster, sizes, (-1, 1, 0))))


def simulate_cuboids(sampler: Sampler, sizes: Ints) -> LabeledPoints:
    pairs = zip(sizes, _CUBOIDS, strict=True)
    return LabeledPoints.from_blocks([sampler.draw_uniform(size, *box) for size, box in pairs])


def simulate_ball(sampler: Sampler, row_count: int, dimension: int) -> LabeledPoints:
    """The first class is the ball that has half the volume of the cube."""
    x = sampler.draw_uniform(row_count, -1, np.ones(dimension))
    log_unit_volume = dimension / 2 * math.log(math.pi) - math.lgamma(1 + dimension / 2)
    radius = math.exp(((dimension - 1) * math.log(2) - log_unit_volume) / dimension)
    return LabeledPoints(x, (np.einsum("ij,ij->i", x, x) > radius**2).astype(np.int64))


def simulate_xor(sampler: Sampler, row_count: int, dimension: int) -> LabeledPoints:
    """Each class is a pair of opposite orthants."""
    x = sampler.draw_uniform(row_count, -1, np.ones(dimension))
    has_first_sign = (x[:, 1:] >= 0) == (x[:, :1] >= 0)
    return LabeledPoints(x, has_first_sign @ 2 ** np.arange(dimension - 1))


def list_cube_vertices(sides: Floats) -> Floats:
    return np.array(list(itertools.product((0, 1), repeat=len(sides)))) * sides


def list_simplex_vertices(dimension: int) -> Floats:
    """Return a regular simplex with unit edges, each vertex above the centroid of those before."""
    vertices = np.zeros((dimension + 1, dimension))
    for index in range(1, dimension + 1):
        vertices[index] = vertices[:index].mean(axis=0)
        vertices[index, index - 1] = math.sqrt((index + 1) / (2 * index))
    return vertices


def simulate_clusters(sampler: Sampler, centers: Floats, size: int, sd: float) -> LabeledPoints:
    return LabeledPoints.from_blocks([sampler.draw_normal(size, center, sd) for center in centers])


def simulate_shapes(sampler: Sampler, row_count: int) -> LabeledPoints:
    """The classes are a normal cluster, a rectangle, a triangle and a wave."""
    size = round(row_count / 4)
    cluster = sampler.draw_normal(size, (-1, 1.5), 0.2)
    rectangle = sampler.draw_uniform(size, (-1.5, -2), (-0.5, 0))
    triangle = sampler.draw_uniform(size, (-1, 1), (1, 2))
    triangle[:, 0] = 1 + triangle[:, 0] * (2 - triangle[:, 1])
    wave = sampler.draw_uniform(row_count - 3 * size, (0.5, -0.2), (2, 0.2))
    wave[:, 1] += np.cos(4 * wave[:, 0]) - wave[:, 0]
    return LabeledPoints.from_blocks([cluster, rectangle, triangle, wave])


def simulate_smiley(
    sampler: Sampler, row_count: int, eye_sd: float, mouth_sd: float
) -> LabeledPoints:
    eye_size, nose_size = round(row_count / 6), round(row_count / 4)
    eyes = [sampler.draw_normal(eye_size, (x, 1), eye_sd) for x in (-0.8, 0.8)]
    nose = sampler.draw_uniform(nose_size, (-0.2, 0), (0.2, 0.75))
    nose[:, 0] *= 1 - nose[:, 1]
    x = sampler.draw_uniform(row_count - 2 * eye_size - nose_size, -1, 1)
    mouth = np.column_stack([x, x**2 - 1 + sampler.draw_normal(len(x), 0, mouth_sd)])
    return LabeledPoints.from_blocks([*eyes, nose, mouth])


def simulate_spiral(sampler: Sampler, row_count: int, cycles: float, sd: float) -> Floats:
    """Space the points evenly in angle, with noise that is perpendicular to the spiral."""
    turns = np.arange(row_count) * (cycles / max(row_count, 1))
    rotations = np.exp(2j * np.pi * turns)
    tangents = rotations * (1 + 1j * np.pi * (2 * turns + 1))
    normals = -1j * tangents / np.abs(tangents)
    points = (2 * turns + 1) / 3 * rotations + sampler.draw_normal(row_count, 0, sd) * normals
    return np.column_stack([points.real, points.imag])


def simulate_spirals(sampler: Sampler, row_count: int, cycles: float, sd: float) -> LabeledPoints:
    return sampler.draw_halves(
        row_count,
        lambda size: simulate_spiral(sampler, size, cycles, sd),
        lambda size: -simulate_spiral(sampler, size, cycles, sd),
    )

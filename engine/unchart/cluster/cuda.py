"""Lloyd's steps on a large table with CuPy: a matrix product, then one kernel that assigns and sums."""

import cupy
import numpy as np

from unchart.arrays import Floats
from unchart.cluster.problem import Array, Fit, Sample

SLICE_CELLS = 2**27  # point-to-centre products held at once: 512 MB
WARP, BLOCK = 32, 256  # threads

# One warp takes one point, so that its reads of the products and its additions to the sums are coalesced.
_ASSIGN = cupy.RawKernel(
    r"""
extern "C" __global__ void assign(const float* products, const float* halves, const float* points,
                                  const float* weights, int n, int k, int d, int* labels, double* totals) {
    const long long row = (blockIdx.x * (long long)blockDim.x + threadIdx.x) / 32;
    const int lane = threadIdx.x % 32;
    if (row >= n) return;
    float least = 3.4e38f;
    int label = 0;
    for (int centre = lane; centre < k; centre += 32) {
        const float score = halves[centre] - products[row * k + centre];
        if (score < least) { least = score; label = centre; }
    }
    for (int stride = 16; stride > 0; stride /= 2) {
        const float score = __shfl_xor_sync(0xffffffffu, least, stride);
        const int centre = __shfl_xor_sync(0xffffffffu, label, stride);
        if (score < least || (score == least && centre < label)) { least = score; label = centre; }
    }
    const double weight = weights[row];
    double* total = totals + (long long)label * (d + 1);
    for (int column = lane; column < d; column += 32) atomicAdd(total + column, weight * points[row * d + column]);
    if (lane == 0) { atomicAdd(total + d, weight); labels[row] = label; }
}
""",
    "assign",
)


def lloyd(sample: Sample, start: Floats, steps: int) -> Fit:
    points, weights, centres = (
        cupy.ascontiguousarray(cupy.asarray(array, dtype=cupy.float32))
        for array in (sample.points, sample.weights, start)
    )
    labels = None
    for _ in range(steps):
        previous = labels
        centres, labels = step(points, weights, centres)
        if previous is not None and not (labels != previous).any():
            break
    return Fit(cupy.asnumpy(centres).astype(float), cupy.asnumpy(labels))


def step(points: Array, weights: Array, centres: Array) -> tuple[Array, Array]:
    """One iteration on contiguous float32 device arrays: the new centres, and the labels that they are means of."""
    (n, d), k = points.shape, len(centres)
    halves = (centres**2).sum(axis=1) / 2
    labels, totals = cupy.empty(n, dtype=cupy.int32), cupy.zeros((k, d + 1))
    size = max(SLICE_CELLS // k, 1)
    for start in range(0, n, size):
        rows = slice(start, start + size)
        part = points[rows]
        products = cupy.ascontiguousarray(part @ centres.T)
        sizes = np.int32(len(part)), np.int32(k), np.int32(d)
        blocks = -(-len(part) * WARP // BLOCK)
        _ASSIGN((blocks,), (BLOCK,), (products, halves, part, weights[rows], *sizes, labels[rows], totals))
    moved = totals[:, :d] / cupy.maximum(totals[:, d:], 1e-300)
    return cupy.where(totals[:, d:] > 0, moved, centres).astype(cupy.float32), labels

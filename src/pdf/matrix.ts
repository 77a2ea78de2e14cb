export type Matrix = readonly [number, number, number, number, number, number];

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

/** The transformation that applies `inner`, then `outer`. */
export function multiply(outer: Matrix, inner: Matrix): Matrix {
  return [
    outer[0] * inner[0] + outer[2] * inner[1],
    outer[1] * inner[0] + outer[3] * inner[1],
    outer[0] * inner[2] + outer[2] * inner[3],
    outer[1] * inner[2] + outer[3] * inner[3],
    outer[0] * inner[4] + outer[2] * inner[5] + outer[4],
    outer[1] * inner[4] + outer[3] * inner[5] + outer[5],
  ];
}

export function areaScale(matrix: Matrix): number {
  return Math.abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]);
}

export function transformBox(matrix: Matrix, [left = 0, low = 0, right = 0, high = 0]: Iterable<number>) {
  const xa = matrix[0] * left + matrix[2] * low + matrix[4];
  const ya = matrix[1] * left + matrix[3] * low + matrix[5];
  const xb = matrix[0] * right + matrix[2] * high + matrix[4];
  const yb = matrix[1] * right + matrix[3] * high + matrix[5];
  return { x0: Math.min(xa, xb), x1: Math.max(xa, xb), top: Math.min(ya, yb), bottom: Math.max(ya, yb) };
}

/** A stretch of the page from left to right. */
export interface Span {
  x0: number;
  x1: number;
}

export function extent(spans: Span[]): Span {
  let [x0, x1] = [Infinity, -Infinity];
  for (const span of spans) {
    x0 = Math.min(x0, span.x0);
    x1 = Math.max(x1, span.x1);
  }
  return { x0, x1 };
}

/** The stretches that remain apart when gaps narrower than `gap` are closed. */
export function mergeSpans(spans: Span[], gap: number): Span[] {
  const merged: Span[] = [];
  for (const { x0, x1 } of spans.toSorted((a, b) => a.x0 - b.x0)) {
    const last = merged.at(-1);
    if (last && x0 < last.x1 + gap) last.x1 = Math.max(last.x1, x1);
    else merged.push({ x0, x1 });
  }
  return merged;
}

import type { Element } from '../tree/nodes.js';
import { displayNumber } from './number-formats.js';
import { all, child, childrenOf, element, first, paragraphsIn, textIn } from './xml.js';

type Column = { name: string; points: Map<number, string> };

function chartOf(kind: string, title: string, [head = [], ...rows]: string[][]): Element {
  const label = `Chart${kind && ` (${kind.toLowerCase()})`}${title && `: ${title}`}`;
  const rowOf = (name: string, texts: string[]) =>
    element(
      'tr',
      texts.map((text) => element(name, text)),
    );
  const table = rows.length ? [rowOf('th', head), ...rows.map((row) => rowOf('td', row))] : [];
  return element('div', [element('p', [element('strong', label)]), element('table', table)]);
}

const titleOf = (parent: Element | undefined) =>
  paragraphsIn(child(parent, 'title'), ' ') || textIn(first(child(parent, 'title'), 'v'));

/** The data that an OpenDocument chart keeps of itself. */
export function openDocumentChart(chart: Element): Element {
  const rows = all(chart, 'table-row').map((row) =>
    all(row, 'table-cell').map((cell) => (cell.attributes.value === 'NaN' ? '' : paragraphsIn(cell, ' '))),
  );
  return chartOf(chart.attributes.class?.replace(/^.*:/, '') ?? '', titleOf(chart), rows);
}

function pointsOf(source: Element | undefined): Column['points'] {
  const points = new Map<number, string>();
  const code = textIn(first(source, 'formatCode'));
  // Levels of categories come innermost first.
  for (const point of all(source, 'pt')) {
    const [index, value] = [Number(point.attributes.idx), textIn(point)];
    const shown = code && Number.isFinite(Number(value || 'none')) ? displayNumber(Number(value), code) : value;
    points.set(index, `${shown} ${points.get(index) ?? ''}`.trim());
  }
  return points;
}

/** The data that an Office Open XML chart caches. */
export function openXmlChart(root: Element | undefined): Element {
  const chart = first(root, 'chart') ?? root;
  const nameOf = (series: Element | undefined) => all(child(series, 'tx'), 'v').map(textIn).join(' ');
  // Waterfalls, tree maps and the other newer kinds keep their data apart from their series.
  const newer = all(root, 'series');
  const columns = all(root, 'data').flatMap((data, index) =>
    all(data, 'lvl').map((level) => ({
      name: level.parent?.name === 'numDim' ? nameOf(newer[index]) : '',
      points: pointsOf(level),
    })),
  );
  const axis = titleOf(first(chart, 'catAx') ?? first(chart, 'dateAx'));
  let lastCategories = '';
  for (const [index, series] of all(chart, 'ser').entries()) {
    const add = (name: string, points: Column['points']) => columns.push({ name, points });
    const categories = pointsOf(child(series, 'cat') ?? child(series, 'xVal'));
    if (categories.size && `${[...categories]}` !== lastCategories) add(axis, categories);
    lastCategories = `${[...categories]}`;
    const name = nameOf(series) || `Series ${index + 1}`;
    add(name, pointsOf(child(series, 'val') ?? child(series, 'yVal')));
    if (child(series, 'bubbleSize')) add(`${name} size`, pointsOf(child(series, 'bubbleSize')));
  }
  const plots = childrenOf(first(chart, 'plotArea')).flatMap(({ name }) => /^[a-z]+(?=(?:3D)?Chart$)/.exec(name) ?? []);
  const indexes = [...new Set(columns.flatMap(({ points }) => [...points.keys()]))].sort((a, b) => a - b);
  return chartOf(newer[0]?.attributes.layoutId ?? plots.join(', '), titleOf(chart), [
    columns.map(({ name }) => name),
    ...indexes.map((index) => columns.map(({ points }) => points.get(index) ?? '')),
  ]);
}

// DrawingML: the shapes of slides and sheets, and the pictures and charts in Word.
import { type Element, type Node, textOf } from '../tree/nodes.js';
import type { Part } from './archive.js';
import { openXmlChart } from './charts.js';
import { equationsOf } from './equations.js';
import { checkDepth } from './errors.js';
import { Flow } from './flow.js';
import { type Level, levelLike, slideCounter } from './numbering.js';
import type { Drawn } from './reading.js';
import type { RunStyle } from './runs.js';
import { tableOf } from './tables.js';
import { all, attributesOfAll, byAttribute, child, childrenOf, element, first, isTrue, paragraphsIn } from './xml.js';

const FIRST_NUMBERS = Object.entries({
  alphaLc: 'a',
  alphaUc: 'A',
  romanLc: 'i',
  romanUc: 'I',
  circle: '①',
  ea1: '一',
});
const PUNCTUATION = Object.entries({ ParenBoth: '(1)', ParenR: '1)', Plain: '1' });

/** `settings` are a paragraph's own, and then those that it inherits. */
function levelOf(settings: Element[]): Level | undefined {
  const bullet = settings.find(({ name }) => /^bu(?:None|Char|AutoNum|Blip)$/.test(name));
  if (!bullet || bullet.name === 'buNone') return undefined;
  // Such as `alphaLcParenR`.
  const { type, startAt = 1, char = '' } = bullet.attributes;
  if (!type) return { template: char, font: settings.find(({ name }) => name === 'buFont')?.attributes.typeface };
  const [number = '1', label = '1.'] = [FIRST_NUMBERS, PUNCTUATION].map(
    (table) => table.find(([word]) => type.includes(word))?.[1],
  );
  return levelLike(label.replace('1', number), Number(startAt));
}

function runStyleOf(chain: (Element | undefined)[], text: string, part: Part): RunStyle {
  const [own] = chain;
  const attribute = (name: string) => chain.find((properties) => properties?.attributes[name])?.attributes[name];
  const font = (name: string) => chain.map((properties) => child(properties, name)).find(Boolean)?.attributes.typeface;
  const target = part.relationships.get(child(own, 'hlinkClick')?.attributes.id)?.target.name ?? '';
  return {
    bold: isTrue(own?.attributes.b),
    italic: isTrue(own?.attributes.i),
    strike: /^(?:sng|dbl)/.test(attribute('strike') ?? ''),
    shift: Math.sign(Number.parseInt(attribute('baseline') ?? '0', 10)),
    font: (/[\uf020-\uf0ff]/.test(text) && font('sym')) || font('latin'),
    href: /:|^#slide-/.test(target) ? target : undefined,
  };
}

/** `listStyles` are those that the text inherits, nearest first. */
function readText(holder: Element, part: Part, listStyles: (Element | undefined)[] = []): Node[] {
  const [flow, count, body] = [new Flow(part.reading), slideCounter(), child(holder, 'txBody')];
  const hidden = isTrue(first(holder, 'cNvPr')?.attributes.hidden);
  for (const paragraph of all(body, 'p')) {
    const own = child(paragraph, 'pPr');
    const depth = Math.min(Number(own?.attributes.lvl) >>> 0, 8);
    const inherited = [child(body, 'lstStyle'), ...listStyles].map((styles) => child(styles, `lvl${depth + 1}pPr`));
    for (const run of childrenOf(paragraph)) {
      const chain = [child(run, 'rPr'), ...inherited.map((properties) => child(properties, 'defRPr'))];
      if (run.name === 'm') for (const math of childrenOf(run).flatMap(equationsOf)) flow.add(math, { hidden });
      else if (run.name === 'br') flow.text('\n', { hidden });
      else {
        for (const text of all(run, 't').flatMap((piece) => textOf(piece).split(/([\uf020-\uf0ff]+)/)))
          flow.text(text, { ...runStyleOf(chain, text, part), hidden });
      }
    }
    flow.endParagraph(flow.isLineEmpty ? {} : count(depth, levelOf([own, ...inherited].flatMap(childrenOf))));
  }
  return flow.finish();
}

function readTable(table: Element, part: Part): Node[] {
  const boxes = all(table, 'tr').flatMap((row, top) =>
    all(row, 'tc').flatMap((cell, left) => {
      const { hMerge, vMerge, gridSpan = 1, rowSpan = 1 } = cell.attributes;
      const area = { top, left, bottom: top + Number(rowSpan), right: left + Number(gridSpan) };
      return isTrue(hMerge) || isTrue(vMerge) ? [] : { ...area, nodes: readText(cell, part) };
    }),
  );
  return tableOf(boxes, Number(isTrue(child(table, 'tblPr')?.attributes.firstRow)));
}

/** SmartArt is an outline, drawn as shapes. */
function readDiagram(model: Element | undefined): Element {
  const points = byAttribute(all(model, 'pt'), 'modelId');
  const below = new Map([...points.keys()].map((id) => [id, [] as (typeof id)[]]));
  const ties = attributesOfAll(model, 'cxn').sort((a, b) => Number(a.srcOrd) - Number(b.srcOrd));
  for (const { type = 'parOf', srcId, destId } of ties) if (type === 'parOf') below.get(srcId)?.push(destId);
  const itemsOf = (ids: (string | undefined)[], depth: number): Element[] =>
    ids.flatMap((id) => {
      checkDepth(depth);
      const text = paragraphsIn(points.get(id));
      const inner = points.delete(id) ? itemsOf(below.get(id) ?? [], depth + 1) : [];
      return text ? element('li', [element('p', text), element('ul', inner)]) : inner;
    });
  return element('ul', itemsOf([...points.keys()], 0));
}

/** A shape's text, a picture, or the table, chart, diagram or object in a frame. */
export function readShape(shape: Element, part: Part, listStyles?: (Element | undefined)[], named?: Element): Drawn[] {
  if (shape.name === 'sp') return readText(shape, part, listStyles);
  const [table, chart, diagram, image] = ['tbl', 'chart', 'relIds', 'blip'].map((name) => first(shape, name));
  if (table) return readTable(table, part);
  if (chart) return [openXmlChart(part.target(chart.attributes.id).xml())];
  if (diagram) return [readDiagram(part.target(diagram.attributes.dm).xml())];
  const { descr, title } = (named ?? first(shape, 'cNvPr'))?.attributes ?? {};
  const program = first(shape, 'oleObj')?.attributes.progId;
  const file = part.target(image?.attributes.embed || image?.attributes.link);
  return [file.picture(descr || title || (program && `${program} object`))];
}

import type { Element } from '../../tree/nodes.js';
import type { Part } from '../archive.js';
import { type Level, type List, nextItem } from '../numbering.js';
import { type ParagraphStyle, roleOf } from '../paragraphs.js';
import { inherit, LEAST_SHIFT, memoize, type RunStyle, shiftOf } from '../runs.js';
import { all, attributesOfAll, byAttribute, child, first, flagIn, valueIn } from '../xml.js';

type Style = RunStyle & ParagraphStyle & { listId?: string };

const BODY_LEVEL = 9;
/** By the start of a format's name. Any other counts in digits. */
const FIRST_NUMBERS = Object.entries({
  none: '',
  lowerLetter: 'a',
  upperLetter: 'A',
  lowerRoman: 'i',
  upperRoman: 'I',
  ordinal$: '1st',
  decimalZero: '01',
  russianLower: 'а',
  russianUpper: 'А',
  decimalEnclosedCircle: '①',
  ideographTraditional: '甲',
  aiueo: 'ア',
  iroha: 'イ',
  ganada: '가',
  '(?:chinese|japanese|taiwanese)Counting': '一',
});

const levelIn = (value: string | undefined) => (value ? Math.min(Number(value) >>> 0, BODY_LEVEL) : undefined);

function runStyleOf(properties: Element | undefined): RunStyle {
  const fonts = child(properties, 'rFonts')?.attributes;
  const position = Number.parseFloat(valueIn(properties, 'position') ?? '');
  const moved = Math.abs(position) >= LEAST_SHIFT && child(properties, 'sz') ? Math.sign(position) : undefined;
  return {
    bold: flagIn(properties, 'b'),
    italic: flagIn(properties, 'i'),
    strike: flagIn(properties, 'dstrike') || flagIn(properties, 'strike'),
    hidden: flagIn(properties, 'vanish'),
    shift: shiftOf(valueIn(properties, 'vertAlign')) ?? moved,
    font: fonts?.asciiTheme ?? fonts?.ascii ?? fonts?.hAnsi,
  };
}

function paragraphStyleOf(properties: Element | undefined): Style {
  const [numbering, outline] = [child(properties, 'numPr'), levelIn(valueIn(properties, 'outlineLvl'))];
  return {
    heading: outline === BODY_LEVEL ? 0 : outline === undefined ? undefined : outline + 1,
    listId: valueIn(numbering, 'numId'),
    level: levelIn(valueIn(numbering, 'ilvl')),
  };
}

function levelOf(level: Element): Level & { styleId?: string } {
  const { val = '', format: sample = '1' } = child(level, 'numFmt')?.attributes ?? {};
  const format = FIRST_NUMBERS.find(([name]) => val.match(name))?.[1] ?? sample.split(',')[0];
  return {
    format: val === 'bullet' ? undefined : format,
    template: valueIn(level, 'lvlText') ?? '',
    start: Number(valueIn(level, 'start') ?? 0),
    font: runStyleOf(child(level, 'rPr')).font,
    isLegal: flagIn(level, 'isLgl'),
    neverRestarts: valueIn(level, 'lvlRestart') === '0',
    styleId: valueIn(level, 'pStyle'),
  };
}

function readLists(root: Element | undefined) {
  const definitions = byAttribute(all(root, 'abstractNum'), 'abstractNumId');
  const ofStyle = new Map([...definitions.values()].map((one) => [valueIn(one, 'styleLink'), one]));
  const countersOf = memoize((_definition: Element | undefined): List['counters'] => []);
  const lists = all(root, 'num').map((instance) => {
    const named = definitions.get(valueIn(instance, 'abstractNumId'));
    const definition = ofStyle.get(valueIn(named, 'numStyleLink') ?? '') ?? named;
    const [levels, restarts] = [[] as ReturnType<typeof levelOf>[], new Set<number>()];
    for (const level of [...all(definition, 'lvl'), ...all(instance, 'lvl')])
      levels[levelIn(level.attributes.ilvl) ?? 0] = levelOf(level);
    for (const { attributes, parent } of all(instance, 'startOverride')) {
      const depth = levelIn(parent?.attributes.ilvl) ?? 0;
      if (levels[depth]) levels[depth].start = Number(attributes.val);
      restarts.add(depth);
    }
    return [instance.attributes.numId, { levels, restarts, counters: countersOf(definition) ?? [] }] as const;
  });
  return new Map(lists);
}

/** A Word file's styles and lists. */
export function readStyles(main: Part) {
  const [root, lists] = [main.relatedXml('styles'), readLists(main.relatedXml('numbering'))];
  const elements = byAttribute(all(root, 'style'), 'styleId');
  const defaults = runStyleOf(first(first(root, 'rPrDefault'), 'rPr'));
  const usualId = attributesOfAll(root, 'style').find((style) => style.type === 'paragraph' && style.default)?.styleId;
  const styleOf = memoize((id: string | undefined): Style => {
    const style = elements.get(id);
    const own = { ...runStyleOf(child(style, 'rPr')), ...paragraphStyleOf(child(style, 'pPr')) };
    return inherit(styleOf(valueIn(style, 'basedOn')), { ...own, ...roleOf(valueIn(style, 'name') ?? id) });
  });
  return {
    run: (properties: Element | undefined, base: RunStyle): RunStyle =>
      properties ? inherit(inherit(base, styleOf(valueIn(properties, 'rStyle'))), runStyleOf(properties)) : base,
    paragraph(properties: Element | undefined) {
      const id = valueIn(properties, 'pStyle') ?? usualId;
      const { heading, isQuote, isCode, listId, level, ...run } = inherit(styleOf(id), paragraphStyleOf(properties));
      const list = lists.get(listId);
      // A level may name its style, instead of the style its level.
      const depth = level ?? Math.max(list?.levels.findIndex((one) => id && one?.styleId === id) ?? 0, 0);
      return { run: inherit(defaults, run), count: () => ({ heading, isQuote, isCode, ...nextItem(list, depth) }) };
    },
  };
}

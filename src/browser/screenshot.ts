import { unescape as percentDecode } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import { findSection } from '../document/lookup.js';
import { type Place, placesOf } from '../document/places.js';
import { PagewellError } from '../failures/errors.js';
import { documentOf, MAX_SIDE, PICTURES_PER_REPLY } from '../images/reply.js';
import { howToGoOn, parsePages } from '../pdf/page-ranges.js';
import { quote } from '../text/quote.js';
import { type CaptureTask, renderFailure, type Tab } from './capture.js';
import { type Area, createTargets } from './in-page-targets.js';

// In CSS pixels.
export const SCREEN = { width: 1280, height: 960 };
const MARGIN = 8;
/** A line that one part cuts is whole in the next. */
const OVERLAP = 48;
/** Whatever is wider is cut, since it would be too small to read. */
const MAX_WIDTH = 4000;
const MAX_TARGETS = 100;
const MAX_PARTS = 1000;
/** A small element, such as a formula, is drawn larger. */
const MAX_SCALE = 2;
/** An SVG file often states no size, or that of an icon. */
const MIN_DRAWING_SIDE = 1000;
const LOADING = { pollMs: 100, maxMs: 5000 };

/** `pages` picks the parts of a tall one. */
export type Subject = Partial<Record<'selector' | 'section' | 'exclude' | 'pages', string>>;

type Targets = ReturnType<typeof createTargets>;
type Ask = <Name extends keyof Targets>(
  name: Name,
  ...args: Parameters<Targets[Name]>
) => Promise<Awaited<ReturnType<Targets[Name]>> | undefined>;

/** As for text: by slug, by its words, or by id. Gives what the place is called. */
async function chooseSection(ask: Ask, name: string): Promise<string> {
  const id = name.replace(/^#/, '');
  const element = `the element ${quote(`#${id}`)}`;
  if (id !== name && (await ask('chooseId', id))) return element;
  const document = { ...documentOf([], 'rendered', []), headings: (await ask('listTitles')) ?? [] };
  try {
    const { start, heading } = findSection(document, placesOf(document), name) as Place;
    await ask('chooseTitle', start);
    return `the section ${quote(heading)}`;
  } catch (error) {
    if (await ask('chooseId', id)) return element;
    throw error;
  }
}

/** What the place is called, or undefined for the first screen. */
async function choose(ask: Ask, subject: Subject, { hash }: URL, faults: string[]) {
  const { section, pages, selector = pages && !hash ? 'body' : undefined } = subject;
  if (section) return chooseSection(ask, section);
  if (selector) {
    const count = await ask('chooseMatches', selector);
    if (count === undefined)
      throw new PagewellError('INVALID_ARGUMENT', `A browser cannot read the selector ${quote(selector)}.`);
    if (count === 0)
      throw new PagewellError('SELECTOR_NOT_FOUND', `Nothing that the page shows matches ${quote(selector)}.`);
    if (count > MAX_TARGETS) faults.push(`Only the first ${MAX_TARGETS} of ${count} matches can be shown.`);
    return `what ${quote(selector)} matches`;
  }
  // The top of the page, and a router's paths.
  if (/^(?:#top$|#[/!]|$)/i.test(hash)) return undefined;
  const fragment = percentDecode(hash);
  return chooseSection(ask, fragment).catch(
    () => void faults.push(`Nothing that the page shows matches the fragment ${quote(fragment)}.`),
  );
}

function partsOf(area: Area, page: Pick<Area, 'width' | 'height'>): (Area & { scale: number })[] {
  const [x, top] = [Math.max(0, Math.floor(area.x - MARGIN)), Math.max(0, Math.floor(area.y - MARGIN))];
  const width = Math.min(Math.ceil(area.x + area.width + MARGIN), page.width, x + MAX_WIDTH) - x;
  const bottom = Math.min(Math.ceil(area.y + area.height + MARGIN), page.height);
  if (!(area.width > 0 && area.height > 0 && width > 0 && bottom > top)) return [];
  const scale = Math.min(MAX_SIDE / width, Math.max(width, bottom - top) * MAX_SCALE <= MAX_SIDE ? MAX_SCALE : 1);
  const step = Math.floor(MAX_SIDE / scale) - OVERLAP;
  const length = Math.min(MAX_PARTS, Math.max(1, Math.ceil((bottom - top - OVERLAP) / step)));
  return Array.from({ length }, (_, index) => {
    const y = top + index * step;
    return { x, y, width, height: Math.min(step + OVERLAP, bottom - y), scale };
  });
}

/**
 * Takes the first screen of a settled page, or the parts of what the subject or the URL's fragment names.
 * `notes` say how to see more, and `faults` what the shots lack.
 */
export async function shoot({ session, evaluate }: Tab, subject: Subject, task: CaptureTask) {
  await evaluate(`var targets = (${createTargets})(${MAX_TARGETS})`);
  const ask: Ask = (name, ...args) => evaluate(`targets.${name}(...${JSON.stringify(args)})`);
  const faults: string[] = [];
  if (subject.exclude) await ask('hide', subject.exclude);
  const name = await choose(ask, subject, task.url, faults);
  const pageSize = async () => (await ask('pageSize')) ?? SCREEN;
  async function measure() {
    if (!name) return [{ x: 0, y: 0, ...SCREEN, scale: 1 }];
    const [areas = [], page] = [await ask('measure'), await pageSize()];
    const parts = areas.flatMap((area) => partsOf(area, page));
    if (parts.length === 0)
      throw new PagewellError('EMPTY_CONTENT', `The page gives no room to ${name}. Choose what holds it.`);
    return parts;
  }
  const wantedOf = (parts: unknown[]) => parsePages(subject.pages, parts.length, 'screenshot');

  // Pages load their pictures as they come into view, which moves what is below.
  const before = await measure();
  for (const number of wantedOf(before).slice(0, PICTURES_PER_REPLY)) {
    const { y, height } = before[number - 1] as Area;
    for (let top = y; top < y + height; top += SCREEN.height) await ask('scrollTo', top);
  }
  const until = performance.now() + Math.min(LOADING.maxMs, (task.deadline - performance.now()) / 2);
  let isLoaded: boolean | undefined;
  do {
    await sleep(LOADING.pollMs, undefined, { signal: task.signal });
    isLoaded = await ask('isLoaded');
  } while ((!isLoaded || task.relay.traffic.pending > 0) && performance.now() < until);
  if (!isLoaded) faults.push('Some images or fonts had not loaded in time.');
  await ask('scrollTo', 0);

  const parts = await measure();
  const wanted = wantedOf(parts);
  const shots = [];
  for (const number of wanted.splice(0, PICTURES_PER_REPLY)) {
    const clip = parts[number - 1];
    const { data } = await session.send('Page.captureScreenshot', { clip, captureBeyondViewport: Boolean(name) });
    const part = parts.length > 1 ? `part ${number} of ${parts.length} of ` : '';
    shots.push({ png: Buffer.from(data, 'base64'), place: `${part}${name ?? 'the first screen'}` });
  }
  if (parts.some(({ width }) => width === MAX_WIDTH))
    faults.push(`Only its first ${MAX_WIDTH} pixels across are shown.`);
  const notes = wanted.length > 0 ? [howToGoOn(wanted)] : [];
  if (!name && (await pageSize()).height > SCREEN.height)
    notes.push('For more, pass a section, or a selector such as "body".');
  return { shots, notes, faults };
}

/** As a PNG file. It is drawn as an image, in which the browser runs no script and loads nothing. */
export async function drawSvg(svg: string, { context }: CaptureTask): Promise<Uint8Array> {
  const page = await context.newPage();
  const source = `data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`;
  await page.setContent(`<body style="margin:0"><img id="svg" src="${source}">`, { timeout: 0 });
  const [across = 0, down = 0] = await page.evaluate<number[]>('[svg.naturalWidth, svg.naturalHeight]');
  const side = Math.max(across, down);
  if (side === 0) throw renderFailure('The browser finds the SVG file malformed.');
  const scale = Math.min(MAX_SIDE, Math.max(MIN_DRAWING_SIDE, side * MAX_SCALE)) / side;
  const [width, height] = [Math.max(1, Math.round(across * scale)), Math.max(1, Math.round(down * scale))];
  await page.setViewportSize({ width, height });
  const style = 'img { display: block; width: 100vw; height: 100vh }';
  return page.screenshot({ style, omitBackground: true, timeout: 0 });
}

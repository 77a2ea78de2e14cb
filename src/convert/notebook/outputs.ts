import { stripVTControlCharacters } from 'node:util';
import type { ConversionOptions } from '../../document/types.js';
import { PagewellError } from '../../failures/errors.js';
import { convertHtmlPage } from '../../html/convert.js';
import { EmbeddedPictures } from '../../images/embedded.js';
import { fenceCode } from '../../markdown/code.js';
import { escapeText } from '../../markdown/escape.js';
import { counted } from '../../text/counted.js';
import { fileAt, fileIn, lines, type Output } from './schema.js';

/** A long output keeps both ends: a log's result and a traceback's cause come last. */
const KEPT = { lines: 20, chars: 1500 };
/** Shortening must save enough to be worth its mark. */
const SLACK = 1.25;
const MAX_HTML_CHARS = 1_000_000;
/** Version 3 names renderings without their media type. */
const OLD_NAMES = {
  text: 'text/plain',
  html: 'text/html',
  latex: 'text/latex',
  png: 'image/png',
  jpeg: 'image/jpeg',
  svg: 'image/svg+xml',
};
const PICTURE_TYPE = /^image\/|plotly|vega|bokehjs_exec|^application\/pdf$/;
/** What Python prints for an object that it can only show in another way. */
const PLACEHOLDER = /^<[^<>\n]*>$/;

/** What a terminal would be left showing: no colours, and of a progress bar only its last state. */
function asShown(text: string): string {
  const lastStates = stripVTControlCharacters(text)
    .split('\n')
    .map((line) => line.split('\r').findLast((state) => /[^\s\p{Cc}]/u.test(state)) ?? '');
  return lastStates
    .join('\n')
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .replace(/^\n+/, '')
    .trimEnd();
}

/** Consecutive writes to one stream are stored apart. */
function joinStreams(outputs: Output[]): Output[] {
  const joined: Output[] = [];
  for (const output of outputs) {
    const last = joined.at(-1);
    if (output.output_type === 'stream' && last?.output_type === 'stream' && last.name === output.name) {
      last.text = `${last.text ?? ''}${output.text ?? ''}`;
    } else joined.push({ ...output });
  }
  return joined;
}

/** How many of the first lines fit what one end of an output may keep. */
function countKept(all: string[], least: number): number {
  let chars = 0;
  const count = all.slice(0, KEPT.lines).findIndex((line) => {
    chars += line.length;
    return chars > KEPT.chars;
  });
  return count < 0 ? KEPT.lines : Math.max(count, least);
}

/** Writes the outputs of a notebook's cells, and counts what it leaves out. */
export function createOutputWriter(url: string | undefined, options: ConversionOptions) {
  const pictures = new EmbeddedPictures(options);
  let shortenedCount = 0;

  function write(outputs: Output[]): string[] {
    return joinStreams(outputs).map((output) => {
      if (output.output_type === 'stream')
        return writeText(output.text ?? '', output.name === 'stderr' ? 'stderr' : 'output');
      if (output.output_type !== 'error' && output.output_type !== 'pyerr') return richestOrMark(output);
      const { ename = '', evalue = '' } = output;
      // A rule of dashes opens each of IPython's tracebacks.
      const traceback = asShown(output.traceback?.join('\n') ?? '').replace(/^-+\n/, '');
      return writeText(
        traceback.includes(asShown(evalue)) && traceback ? traceback : `${traceback}\n${ename}: ${evalue}`,
        'error',
      );
    });
  }

  /** One output that is nested too deeply to write must not cost the notebook. */
  function richestOrMark(output: Output): string {
    try {
      return richest(output);
    } catch (error) {
      if (!(error instanceof RangeError || error instanceof PagewellError)) throw error;
      shortenedCount++;
      return '(output too large or too deeply nested to show)';
    }
  }

  function richest(output: Output): string {
    const data =
      output.data ??
      Object.fromEntries(
        Object.entries(OLD_NAMES).flatMap(([name, type]) => (name in output ? [[type, output[name]]] : [])),
      );
    const textOf = (type: string) => lines.safeParse(data[type]).data?.trim() ?? '';
    const types = Object.keys(data);
    const plain = lines.safeParse(data['text/plain']).data ?? '';
    const saysNothing = !plain.trim() || PLACEHOLDER.test(plain.trim());
    const html = textOf('text/html');
    const hasTable = /<table[\s>]/i.test(html);
    const latex = writeText(textOf('text/latex'), 'latex');
    if (!hasTable && types.some((type) => PICTURE_TYPE.test(type))) {
      const mark = pictures.mark({ read: fileIn(data) });
      return [mark, latex || (saysNothing ? '' : writeText(plain, 'output'))].filter(Boolean).join('\n\n');
    }
    const rich = html && (hasTable || saysNothing) ? writeHtml(html) : '';
    if (rich) return rich;
    if (textOf('text/markdown')) return writeMarkdown(textOf('text/markdown'));
    if (latex) return latex;
    if ('application/json' in data && saysNothing) return writeText(JSON.stringify(data['application/json']), 'output');
    if (types.some((type) => type.includes('widget')) && saysNothing) return '(interactive widget)';
    if (saysNothing && /<(?:img|svg|canvas)\b/i.test(html)) return pictures.mark({ read: fileAt(html) });
    const other = types.find((type) => type !== 'text/plain');
    return plain.trim() || !other ? writeText(plain, 'output') : `(output of type ${escapeText(other.slice(0, 100))})`;
  }

  function writeHtml(html: string): string {
    if (html.length > MAX_HTML_CHARS) return '';
    const whole = { mode: 'full', links: 'inline', images: options.images } as const;
    return writeMarkdown(convertHtmlPage(html, url, whole).document.markdown.trimEnd());
  }

  /** Quoted, so that it is not taken for a Markdown cell, and nothing in it can run on into the next. */
  function writeMarkdown(markdown: string): string {
    if (!markdown) return '';
    const shortened = shorten(markdown, true);
    return /^\|.*\|\n\|---/.test(shortened) && !/^[^|\n]/m.test(shortened)
      ? shortened
      : shortened.replace(/^(?=(.)?)/gm, (_, next) => (next ? '> ' : '>'));
  }

  function writeText(text: string, label: string): string {
    const shown = asShown(text);
    return shown && fenceCode(shorten(shown, false), label);
  }

  function shorten(text: string, isMarkdown: boolean): string {
    const all = text.split('\n');
    if (all.length <= 2 * KEPT.lines * SLACK && text.length <= 2 * KEPT.chars * SLACK) return text;
    const isTable = isMarkdown && all.some((line) => line.startsWith('|---'));
    // A table's rows stay whole, and it keeps its header.
    const [first, last] = [countKept(all, isTable ? 7 : 0), countKept(all.toReversed(), isTable ? 3 : 0)];
    const count = all.length - first - last;
    if (count <= 0) return text;
    shortenedCount++;
    if (!first || !last) {
      const [start, end] = [text.slice(0, KEPT.chars), text.slice(-KEPT.chars)].map((part) => part.toWellFormed());
      return `${start}\n[… ${counted(text.length - 2 * KEPT.chars, 'character')} left out …]\n${end}`;
    }
    const mark =
      all[first]?.startsWith('|') && isTable
        ? `| … ${counted(count, 'row')} left out … |`
        : `[… ${counted(count, 'line')} left out …]`;
    return [...all.slice(0, first), mark, ...all.slice(-last)].join('\n');
  }

  const advice = `Pass mode "full" for the notebook's JSON.`;
  const warnings = () => (shortenedCount ? [`Shortened: ${counted(shortenedCount, 'long output')}. ${advice}`] : []);
  return { pictures, write, warnings };
}

export type OutputWriter = ReturnType<typeof createOutputWriter>;

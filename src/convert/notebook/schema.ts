import { unescape as percentDecode } from 'node:querystring';
import * as z from 'zod';
import { quote } from '../../text/quote.js';
import { replaceNotFinite } from '../not-finite.js';

/** A text is stored whole, or as a list of its lines. */
export const lines = z.union([z.string(), z.array(z.string()).transform((parts) => parts.join(''))]);
const optionalText = z.string().optional().catch(undefined);

/** Loose, because version 3 keeps an output's renderings beside its type rather than in `data`. */
const output = z.looseObject({
  output_type: z.string(),
  name: optionalText,
  text: lines.optional(),
  data: z.record(z.string(), z.unknown()).optional(),
  ename: optionalText,
  evalue: optionalText,
  traceback: z.array(z.string()).nullish(),
});

const cell = z.object({
  cell_type: z.string(),
  source: lines.nullish(),
  /** Version 3 has these two: a code cell's source, and a heading cell's level. */
  input: lines.optional(),
  level: z.int().min(1).max(6).optional(),
  outputs: z.array(output).nullish(),
  attachments: z.record(z.string(), z.record(z.string(), z.unknown())).optional().catch(undefined),
});

const named = z.object({ name: optionalText, language: optionalText }).optional().catch(undefined);

const notebook = z.object({
  cells: z.array(cell).optional(),
  worksheets: z.array(z.object({ cells: z.array(cell) })).optional(),
  metadata: z.object({ language_info: named, kernelspec: named, title: optionalText }).optional().catch(undefined),
});

export type Output = z.infer<typeof output>;
export type Cell = z.infer<typeof cell>;

export type Notebook = Exclude<ReturnType<typeof parseNotebook>, string>;

/** The notebook, or why the text is not one. */
export function parseNotebook(text: string) {
  let json: unknown;
  try {
    json = JSON.parse(replaceNotFinite(text, (number) => `"${number}"`));
  } catch (error) {
    return `it is not valid JSON: ${quote((error as Error).message)}`;
  }
  const { data, error } = notebook.safeParse(json);
  if (!data) return `it has an unexpected value at ${quote(`/${error.issues[0]?.path.join('/')}`)}`;
  const { metadata, worksheets, cells = worksheets?.flatMap((sheet) => sheet.cells) } = data;
  if (!cells) return 'it has no cells';
  const language = metadata?.language_info?.name ?? metadata?.kernelspec?.language ?? (worksheets && 'python');
  return { cells, language: language?.toLowerCase(), title: metadata?.title };
}

type Read = () => Uint8Array;
/** One thing in several renderings, by media type. */
type Bundle = Record<string, unknown>;

export function fileIn(bundle: Bundle): Read | undefined {
  const types = Object.keys(bundle).filter((type) => type.startsWith('image/'));
  // SVG needs a browser.
  const type = types.find((other) => other !== 'image/svg+xml') ?? types[0];
  if (!type) return undefined;
  return () => {
    const text = lines.safeParse(bundle[type]).data ?? '';
    return Buffer.from(text, text.includes('<') ? 'utf8' : 'base64');
  };
}

/** The file of the first picture in some Markdown or HTML: in its address, attached to its cell, or inline SVG. */
export function fileAt(markup: string, attachments: Record<string, Bundle> = {}): Read | undefined {
  const [, type, base64] = /\bdata:(image\/[\w+.-]+);base64,([\w+/=\s]+)/.exec(markup) ?? [];
  if (type) return fileIn({ [type]: base64 });
  const address = /attachment:([^"'\n]*)/.exec(markup)?.[1]?.replace(/\)$/, '').trim() ?? '';
  const name = [address, percentDecode(address)].find((spelling) => Object.hasOwn(attachments, spelling));
  if (name) return fileIn(attachments[name] as Bundle);
  return /^\s*<svg\b/.test(markup) ? () => Buffer.from(markup) : undefined;
}

import type { Conversion, ConversionOptions, Source } from '../document/types.js';
import { PagewellError } from '../failures/errors.js';
import { type Body, type Clues, cluesOf } from './clues.js';
import { checkHtmlSize, type SizeLimits } from './limits.js';
import { readsAsMarkdown } from './plain-markdown.js';
import type { LineRange } from './text.js';

export type { Body };

export interface ConversionJob extends Body, SizeLimits {
  /** The base for links. */
  url?: string;
  /** A fragment such as `#/guide`, by which a script picks the page to show. */
  route?: string;
  options: ConversionOptions;
  lines?: LineRange;
}

/** `timeBudgetMs` lets a long conversion stop in time with what it has. */
export type Converter = (job: ConversionJob, format: RecognisedFormat, timeBudgetMs: number) => Promise<Conversion>;

/** Strongest first. A body's first bytes outrank its labels (its type and name), which servers often get wrong. */
const EVIDENCE = ['signature', 'web page', 'binary label', 'text label', 'guess'] as const;

/** Those that only some formats use. */
type Argument = 'selector' | 'exclude' | 'pages' | 'picture';

interface Format {
  kind: string;
  /** Of its files. They say only that a name is a file's: the bytes decide the format. */
  extensions: string;
  /** What messages call it. */
  name: string;
  /** The `source` of its documents. */
  sources: Source[];
  /** The format with the strongest evidence reads the body. */
  recognisedBy: { [Strength in (typeof EVIDENCE)[number]]?: (clues: Clues) => boolean };
  takes: Argument[];
  /** Refuses a body before any work is done on it. */
  checkSize?: (job: ConversionJob) => void;
  load: () => Promise<Converter>;
}

export interface RecognisedFormat extends Format, Clues {
  /** The error for a body that turns out to be of no format here. `what` completes "The content is". */
  unsupported: (what: string) => PagewellError;
}

/** A file may open with a byte order mark, in any encoding, and white space. */
const HTML_START =
  /^[\s\xbb\xbf\xef\xfe\xff]*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*-->\s*)*<(?:!doctype\s+html|html|head|body)[\s>]/i;
const HTML_FRAGMENT_START = /^[^<\w{[]*<(?:!--|[a-z][a-z\d]*[\s>])|^[^{[].*<\/(?:p|a|b|i|em|strong|div|span|h\d|li)>/is;

/** A ZIP archive, a compound file or RTF. Which document it holds, if any, shows only once it is opened. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are part of the signatures
const OFFICE_START = /^(?:PK\x03\x04|\xd0\xcf\x11\xe0|[\s\xbb\xbf\xef]*\{\\rtf\d)/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are part of the signatures
const IMAGE_START = /^(?:\x89PNG\r\n\x1a\n|\xff\xd8\xff|GIF8[79]a.*[\0-\x08\x80-\xff]|RIFF.{4}WEBP)/s;
const SVG_START = /^[\s\xbb\xbf\xef]*(?:<[?!][^>]*>\s*)*<(?:svg[\s>]|!doctype svg)/i;
const FEED_START =
  /^[\s\xbb\xbf\xef\xfe\xff]*(?:<(?:\?|!doctype)[^>]*>\s*|<!--(?:(?!-->).)*-->\s*)*<(?:rss[\s>]|feed\s[^>]*\/atom|rdf:RDF\s[^>]*\/rss\/)/is;
const HEADER_LINE = /^(?:\xef\xbb\xbf)?(?:From .*\r?\n)?[\w-]+:/;
/** Headers that announce a page with its resources, and none that only a message has. */
const SAVED_PAGE_START =
  /^(?![\s\S]*\n(?:To|Received|Message-ID):)(?=[\w-]+:)(?:[^\r\n]+\r?\n)*?Content-Type:\s*multipart\/related/i;
const MAIL_START =
  /^(?:(?:Received|Return-Path|Delivered-To): .*\r?\n[\w\s]|(?=From: |Date: |Subject: |To: |MIME-)(?:[^\r\n]+\r?\n)*?(?:MIME-Version|Message-ID):)/i;
const NOTEBOOK_START = /^[^{["]*\{(?:\s*"cells"\s*:\s*\[\s*\{[\s\S]*"cell_type"|[\s\S]*"(?:nbformat|kernelspec)"\s*:)/;

/** Also reads whatever no other format claims. */
const TEXT: Format = {
  kind: 'text',
  extensions: 'txt json jsonl xml csv tsv yml yaml rst adoc gz',
  name: 'text',
  sources: ['text'],
  recognisedBy: {},
  takes: [],
  load: async () => (await import('./formats/text.js')).convert,
};

const FORMATS: Format[] = [
  {
    kind: 'html',
    extensions: 'html htm xhtml',
    name: 'HTML',
    sources: ['html', 'rendered'],
    recognisedBy: {
      'web page': ({ mediaType, start, isSourceFile }) =>
        /^text\/html$|^application\/xhtml/.test(mediaType) || (!isSourceFile && HTML_START.test(start)),
      guess: ({ isText, isSourceFile, language, start }) =>
        !isText && !isSourceFile && (language ? language === 'html' : HTML_FRAGMENT_START.test(start)),
    },
    takes: ['selector', 'exclude'],
    checkSize: ({ bytes, maxHtmlBytes }) => checkHtmlSize(bytes.length, maxHtmlBytes),
    load: async () => (await import('./formats/html.js')).convert,
  },
  {
    kind: 'markdown',
    extensions: 'md',
    name: 'Markdown',
    sources: ['native-markdown'],
    recognisedBy: {
      'text label': ({ mediaType, language }) =>
        /^text\/(?:x-)?markdown$/.test(mediaType) || language === 'markdown' || language === 'mdx',
      guess: ({ mediaType, isSourceFile, bytes, language }) =>
        mediaType === 'text/plain' && !isSourceFile && readsAsMarkdown(bytes, language),
    },
    takes: ['selector'],
    load: async () => (await import('./formats/markdown.js')).convert,
  },
  TEXT,
  {
    kind: 'pdf',
    extensions: 'pdf',
    name: 'PDF',
    sources: ['pdf'],
    recognisedBy: {
      signature: ({ start }) => /^[\s\x80-\xff]*%PDF-/.test(start),
      'binary label': ({ mediaType, isText, pathLanguage }) =>
        mediaType.endsWith('pdf') || (!isText && pathLanguage === 'pdf'),
    },
    takes: ['pages', 'picture'],
    load: async () => (await import('./formats/pdf.js')).convert,
  },
  {
    kind: 'office',
    extensions: 'doc docx xls xlsx xlsb ppt pptx odt ods odp rtf epub',
    name: 'Office files, EPUB',
    sources: ['office', 'epub'],
    recognisedBy: { signature: ({ start }) => OFFICE_START.test(start) },
    takes: ['picture'],
    load: async () => (await import('./formats/office.js')).convert,
  },
  {
    kind: 'mhtml',
    extensions: 'mht mhtml',
    name: 'MHTML',
    sources: [],
    recognisedBy: { signature: ({ start, isSourceFile }) => !isSourceFile && SAVED_PAGE_START.test(start) },
    takes: ['selector', 'exclude'],
    load: async () => (await import('./formats/mime.js')).convertSavedPage,
  },
  {
    kind: 'email',
    extensions: 'eml',
    name: 'e-mail',
    sources: ['email'],
    recognisedBy: {
      'binary label': ({ start, mediaType, pathLanguage }) =>
        HEADER_LINE.test(start) && (mediaType === 'message/rfc822' || /^(?:eml|mht(?:ml)?)$/.test(pathLanguage ?? '')),
      guess: ({ start, language }) => !language && MAIL_START.test(start),
    },
    takes: ['picture'],
    load: async () => (await import('./formats/mime.js')).convertEmail,
  },
  {
    kind: 'notebook',
    extensions: 'ipynb',
    name: 'notebooks',
    sources: ['notebook'],
    recognisedBy: {
      'text label': ({ mediaType, pathLanguage, start }) =>
        mediaType.includes('ipynb') || pathLanguage === 'ipynb' || NOTEBOOK_START.test(start),
    },
    takes: ['picture'],
    load: async () => (await import('./formats/notebook.js')).convert,
  },
  {
    kind: 'image',
    extensions: 'png jpg jpeg gif webp',
    name: 'PNG, JPEG, GIF, WebP',
    sources: ['image'],
    recognisedBy: { signature: ({ bytes }) => IMAGE_START.test(String.fromCharCode(...bytes.subarray(0, 16))) },
    takes: ['picture'],
    load: async () => (await import('./formats/image.js')).convert,
  },
  {
    kind: 'svg',
    extensions: 'svg',
    name: 'SVG',
    sources: [],
    recognisedBy: {
      'text label': ({ mediaType, pathLanguage, start }) =>
        mediaType === 'image/svg+xml' ||
        (SVG_START.test(start) && (pathLanguage === 'svg' || !mediaType.startsWith('text/'))),
    },
    takes: ['picture'],
    load: async () => (await import('./formats/svg.js')).convert,
  },
  {
    kind: 'feed',
    extensions: 'rss atom',
    name: 'feeds',
    sources: ['feed'],
    recognisedBy: { signature: ({ start, isSourceFile }) => !isSourceFile && FEED_START.test(start) },
    takes: [],
    load: async () => (await import('./formats/feed.js')).convert,
  },
];

export function formatOf(body: Body): RecognisedFormat {
  const clues = cluesOf(body);
  for (const strength of EVIDENCE) {
    const format = FORMATS.find(({ recognisedBy }) => recognisedBy[strength]?.(clues));
    if (format) return { ...format, ...clues, unsupported };
  }
  return { ...TEXT, ...clues, unsupported };
}

/** The kind of format that a file of this name usually has. */
export function kindByExtension(name: string): string | undefined {
  const extension = /\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? '';
  return FORMATS.find(({ extensions }) => extensions.split(' ').includes(extension))?.kind;
}

/** Warnings for the arguments that had no effect on a document from this source. */
export function ignoredArguments(
  { pages, selector, exclude }: Pick<ConversionOptions, 'pages' | 'selector' | 'exclude'>,
  source: Source,
): string[] {
  const { takes } = FORMATS.find(({ sources }) => sources.includes(source)) ?? TEXT;
  const warnings = [];
  if (pages && !takes.includes('pages')) warnings.push('pages was ignored: the content is not a PDF.');
  // Whatever takes a selector goes through HTML, where `exclude` applies too.
  if (exclude && !selector && !takes.includes('exclude'))
    warnings.push('exclude was ignored: the content is not HTML.');
  return warnings;
}

export function unsupported(what: string): PagewellError {
  const names = FORMATS.map(({ name }) => name);
  const readable = `${names.slice(0, -1).join(', ')} and ${names.at(-1)}`;
  const message = `The content is ${what}. Only ${readable} can be read: look for one of those.`;
  return new PagewellError('UNSUPPORTED_TYPE', message);
}

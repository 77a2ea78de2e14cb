import type { LineRange } from '../convert/text.js';
import type { ConversionOptions } from '../document/types.js';
import type { ReaderSettings } from '../settings/reader.js';
import { lineRangeOf } from '../sites/index.js';
import type { ReadArguments } from './arguments.js';

/** Everything besides the URL that decides what a document holds. */
export interface Variant extends ConversionOptions {
  render: ReadArguments['render'];
  lines?: LineRange;
  /** A fragment such as `#/guide`, by which a script picks the page to show. */
  route?: string;
}

type VariantArguments = Pick<ReadArguments, 'mode' | 'links' | 'images'> & Partial<ReadArguments>;

export function variantOf(args: VariantArguments, url?: URL): Variant {
  const { mode, links, images, selector, exclude, pages, render = 'auto' } = args;
  return {
    mode: mode === 'full' ? 'full' : 'article',
    links,
    images,
    selector,
    exclude,
    pages: pages ?? /[#&]page=(\d+(?:-\d+)?)(?:&|$)/.exec(url?.hash ?? '')?.[1],
    render,
    lines: url && lineRangeOf(url),
    route: url && /^#!|\//.test(url.hash) ? url.hash : undefined,
  };
}

/** Adds what the operator excludes on every call. */
export function withSettings<Options extends { exclude?: string }>(options: Options, settings: ReaderSettings) {
  const exclude = [options.exclude, settings.extraNoiseSelectors].filter(Boolean).join(', ') || undefined;
  return { ...options, exclude, noiseTokens: settings.extraNoiseTokens };
}

import { PagewellError } from '../failures/errors.js';
import { quote } from '../text/quote.js';
import { classifyAddress, hostOf, isAddress, isLoopbackName } from './addresses.js';

const MAX_URL_CHARS = 2048;
/** A scheme, unless the colon starts a port or a password, as in `localhost:3000/x` and `me:secret@host`. */
const SCHEME = /^(mailto(?=:)|[a-z][a-z\d+.-]*(?=:(?!\d+(?:[/?#]|$)|[^/]*@)))/i;
const SHORT_LINK = /^(?:#|\/(?!\/))/;
const FILE_PATH = /^(?:\.{1,2}[\\/]|~[\\/]|[a-z]:[\\/]|\\)/i;
const CLOSERS = new Map(
  ['""', "''", '``', '<>', '[]', '()', '{}', '**', '“”', '‘’', '„“', '«»', '「」', '（）', '【】'].map(
    ([opener, closer]) => [opener, closer as string],
  ),
);
const MAX_LAYERS = 8;
const isBlank = (character = '') => /[\s\p{Cf}]/u.test(character);
const MARKDOWN_LINK = /^\[[^\]]*\]\((\S+)(?: "[^"]*")?\)[.,;]?$/;
const IPV6_HOST = /^\[[\da-f]*:[\da-f:.]+\]/i;

function trimmed(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && isBlank(text[start])) start++;
  while (start < end && isBlank(text[end - 1])) end--;
  return text.slice(start, end);
}

function withoutOneLayer(text: string): string {
  // Editors put @ before what is mentioned in a chat.
  if (text.startsWith('@')) return text.slice(1);
  const closer = CLOSERS.get(text[0]);
  if (!closer || IPV6_HOST.test(text)) return text;
  const target = MARKDOWN_LINK.exec(text)?.[1];
  if (target) return target;
  // A sentence or a list may go on after the closer.
  const end = /[.,;]$/.test(text) ? text.length - 2 : text.length - 1;
  return text.slice(1, text[end] === closer ? end : undefined);
}

/** A URL without what came along when it was copied. Its end is cut only where its start shows a wrapping. */
function unwrapUrl(input: string): string {
  let text = trimmed(input);
  for (let layers = 0; layers < MAX_LAYERS; layers++) text = trimmed(withoutOneLayer(text));
  return text;
}

const invalid = (message: string) => new PagewellError('INVALID_URL', message);

/** A URL as a person or a model typed it, made absolute. Keeps the fragment. */
export function normalizeUrl(input: string): URL {
  const text = unwrapUrl(input);
  if (!text) throw invalid('The URL is empty. Give an http or https URL.');
  if (text.length > MAX_URL_CHARS) {
    throw invalid(`The URL has ${text.length} characters, and the limit is ${MAX_URL_CHARS}. Shorten its query.`);
  }
  // Whatever stands before an @ may be a password, even in text that does not parse.
  const shown = quote(text.replace(/^([a-z]+:\/\/)?.*@/is, '$1…@'));
  if (SHORT_LINK.test(text)) {
    const [what, start] = text[0] === '#' ? ['fragment', 'URL'] : ['path', 'scheme and host'];
    throw invalid(`${shown} is a ${what}, not a URL. If it is a link from a page, put that page's ${start} before it.`);
  }
  if (FILE_PATH.test(text)) throw invalid(`${shown} is a path, not a URL. Give a whole http or https URL.`);
  if (/^https?\/\//i.test(text)) throw invalid(`${shown} lacks the colon after its scheme.`);

  const scheme = SCHEME.exec(text)?.[1];
  if (scheme && !/^https?$/i.test(scheme)) throw invalid(`${shown} is not an http or https URL.`);
  const rest = text.replace(/^\/\//, '');
  const url = URL.parse(scheme ? text : `https://${rest}`);
  if (!url || !hostOf(url)) throw invalid(`${shown} is not a valid URL. Check its host name and port.`);
  if (url.username || url.password) {
    throw invalid(
      'The URL holds a user name or password. Remove it: logins belong in the file that PAGEWELL_FETCH_HEADERS_FILE names.',
    );
  }
  if (scheme) return url;
  const plain = new URL(`http://${rest}`);
  // Each parse drops its own default port, which shows whether 80 or 443 was typed.
  if (plain.port === '443') return url;
  return url.port === '80' || isOnThisNetwork(hostOf(url)) ? plain : url;
}

function isOnThisNetwork(host: string): boolean {
  return isAddress(host) ? classifyAddress(host) !== 'public' : isLoopbackName(host);
}

export function withoutFragment(url: URL): string {
  return url.href.split('#', 1)[0] as string;
}

/** The target of a redirect, without the login, which must not be sent or shown. */
export function resolveTarget(location: string, base: URL): URL | undefined {
  const url = URL.parse(location, base.href);
  return url ? Object.assign(url, { username: '', password: '' }) : undefined;
}

export const isWebUrl = (url: URL) => url.protocol === 'http:' || url.protocol === 'https:';

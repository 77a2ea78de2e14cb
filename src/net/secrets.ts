import { unescape as percentDecode } from 'node:querystring';
import type { NetworkRules } from './rules.js';
import type { Response } from './transport.js';

const HIDDEN = '[hidden]';
/** A shorter value, such as `en` or `true`, is hidden only beside its name: alone it is an ordinary word. */
const MIN_SECRET_CHARS = 6;
/** Each costs a pass over the body. A `Set-Cookie` header is masked however many there are. */
const MAX_COOKIES = 50;
const SECRET_HEADER = /authorization$|^(?:x-)?auth$|(?:token|secret|password|api-?key|session(?:-?id)?|jwt)$/;
const PLAIN_HEADER = /^(?:accept.*|content-type|user-agent|referer|origin|cache-control|.*-version)$/;

/** How a page that repeats its request may write a value: in JSON, a URL or HTML. */
function spellingsOf(value: string): string[] {
  const json = JSON.stringify(value).slice(1, -1);
  const html = value.replaceAll('&', '&amp;').replaceAll('"', '&quot;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return [value, json, json.replaceAll('/', '\\/'), encodeURIComponent(value), percentDecode(value), html];
}

/** Keeps the logins and cookies of one fetch out of what is shown of it, as debug pages and echo routes repeat them. */
export function createSecrets({ logins, proxyFor }: NetworkRules) {
  const responses: Response[] = [];

  function replacements(): [secret: string, shown: string][] {
    const sent = responses.flatMap(({ url }) =>
      Object.entries({ ...logins.get(url.origin), ...proxyFor(url)?.headers }),
    );
    const cookies = [
      ...sent.flatMap(([name, value]) => (name === 'cookie' ? value.split(';') : [])),
      ...responses.flatMap(({ headers }) => headers['set-cookie'] ?? []).slice(0, MAX_COOKIES),
    ].flatMap((cookie) => [/^\s*([^=;]*)=\s*"?([^;"]+)/.exec(cookie) ?? []]);
    const credentials = sent.flatMap(([name, value]) => {
      if (name === 'cookie' || PLAIN_HEADER.test(name)) return [];
      const token = value.slice(value.indexOf(' ') + 1);
      const login = /^basic /i.test(value) ? Buffer.from(token, 'base64').toString('latin1') : '';
      return [value, token, login, login.slice(login.indexOf(':') + 1)];
    });
    const values = [...credentials, ...cookies.map(([, , value = '']) => value)];
    const found = new Map(values.flatMap(spellingsOf).map((secret) => [secret, HIDDEN]));
    for (const secret of found.keys()) if (secret.length < MIN_SECRET_CHARS) found.delete(secret);
    for (const [, name, value] of cookies) if (name) found.set(`${name}=${value}`, `${name}=${HIDDEN}`);
    return [...found].sort(([a], [b]) => b.length - a.length);
  }

  /** Gives a function for texts with one character for each byte. */
  function masker() {
    const all = replacements();
    return (text: string) => all.reduce((masked, [secret, shown]) => masked.replaceAll(secret, shown), text);
  }

  return {
    note: (response: Response) => void responses.push(response),
    mask: (text: string) => masker()(text),
    maskBody: (body: Buffer) => Buffer.from(masker()(body.toString('latin1')), 'latin1'),

    /** Every response so far, with a line for each header. */
    heads() {
      const mask = masker();
      const shown = (name: string, value: string) => {
        if (name === 'set-cookie') return value.replace(/^([^=;]*=)?[^;]*/, `$1${HIDDEN}`);
        return SECRET_HEADER.test(name) ? HIDDEN : mask(value).replace(/\/\/[^\s/@]+@/g, `//${HIDDEN}@`);
      };
      return responses.map(({ url, status, headers }) => ({
        url: mask(url.href),
        status,
        headers: Object.entries(headers).flatMap(([name, values = []]) =>
          name.startsWith(':') ? [] : [values].flat().map((value) => `${name}: ${shown(name, value)}`),
        ),
      }));
    },
  };
}

import { randomBytes } from 'node:crypto';
import { quote } from '../quote.js';

const ZERO_WIDTH_SPACE = '\u200B';
const DELIMITER_NAME = /(untrusted)(?=\\?_content)/gi;
const MARKER_IMITATION = /(\[[ \t*_]{0,8})(?=pagewell[ \t*_\\]{0,8}[\]:])/gi;

export const ENVELOPE_NAME = 'UNTRUSTED_CONTENT';

export const defuse = (text: string): string =>
  text.replace(DELIMITER_NAME, `$1${ZERO_WIDTH_SPACE}`).replace(MARKER_IMITATION, `$1${ZERO_WIDTH_SPACE}`);

/** A line in our own voice. It may quote outside text, which cannot imitate a delimiter or start another marker. */
export const marker = (text: string): string => `[pagewell] ${defuse(text)}`;

/** Outside content between delimiters that it cannot forge, as their id is new each time. */
export function envelope(content: string, sourceUrl: string, name = ENVELOPE_NAME): string {
  const id = randomBytes(16).toString('hex');
  return `<<<${name} id=${id} source=${defuse(quote(sourceUrl))}>>>\n${defuse(content)}\n<<<END_${name} id=${id}>>>`;
}

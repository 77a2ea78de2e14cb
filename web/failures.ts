import type { ErrorCode } from '../src/failures/errors.js';
import { ReadFailure } from './api.js';

/** What a person can do about a failure. Each has a button of this id. */
export const REMEDIES = [
  'retry',
  'edit',
  'read-full',
  'read-start',
  'show-pages',
  'visit',
  'choose-again',
  'choose-file',
] as const;
export type Remedy = (typeof REMEDIES)[number];

type OwnCode = 'NO_SERVER' | 'NO_TOKEN' | 'NO_FILE' | 'BAD_FILE' | 'NO_PLACE';

interface Wording {
  title: string;
  advice: string;
  remedies: Remedy[];
  /** The server's first sentence gives a cause that a person can use. */
  showsCause?: boolean;
}

const withCause = (title: string, advice: string, ...remedies: Remedy[]) => ({
  title,
  advice,
  remedies,
  showsCause: true,
});
const alone = (title: string, advice: string, ...remedies: Remedy[]) => ({ title, advice, remedies });

const UNREACHED = withCause('The site could not be reached', 'Check the address, or try again later.', 'retry', 'edit');
const OPERATOR = 'Whoever runs this server can change that.';
const CROWDED = alone('The server is busy', 'Wait a moment.', 'retry');
const OTHER = withCause('The page could not be read', '', 'retry');

const WORDINGS: Record<string, Wording> = {
  INVALID_URL: withCause(
    'That address cannot be read',
    'Give the address of a web page, or open a file.',
    'edit',
    'choose-file',
  ),
  BLOCKED_ADDRESS: withCause('This server may not open that address', OPERATOR, 'retry', 'edit'),
  UNREACHABLE: UNREACHED,
  NETWORK_ERROR: UNREACHED,
  PROXY_ERROR: UNREACHED,
  TLS_ERROR: withCause('There is no secure connection to the site', '', 'retry', 'edit', 'visit'),
  REDIRECT_ERROR: withCause('The site leads nowhere', '', 'retry', 'visit'),
  HTTP_STATUS: withCause('The site answered with an error', 'Check the address, or try again later.', 'retry', 'edit'),
  ROBOTS_DISALLOWED: alone('The site asks not to be read by programs', 'You can open it yourself.', 'visit'),
  BOT_CHALLENGE: alone(
    'The site turns away automatic readers',
    'Save the page in your browser, and drop the file here.',
    'visit',
  ),
  LOGIN_REQUIRED: alone(
    'The page is behind a login',
    'Sign in at the site, save the page, and drop the file here.',
    'visit',
  ),
  TIMEOUT: alone(
    'The page took too long',
    'It may be slow to fetch, or very large.',
    'retry',
    'read-start',
    'show-pages',
  ),
  TOO_LARGE: withCause('That is too large', OPERATOR, 'edit', 'choose-again'),
  UNSUPPORTED_TYPE: withCause('That kind of file cannot be read', '', 'edit', 'visit', 'choose-again'),
  PDF_UNREADABLE: withCause('The PDF cannot be read', '', 'show-pages', 'visit', 'choose-again'),
  DOCUMENT_UNREADABLE: withCause('The file cannot be read', '', 'visit', 'choose-again'),
  EMPTY_CONTENT: alone('No content was found', 'The page seems to have no text of its own.', 'read-full', 'visit'),
  NEEDS_JAVASCRIPT: alone(
    'The page needs JavaScript',
    'It is empty until a browser runs it. Save it in your browser, and drop the file here.',
    'visit',
  ),
  RENDER_FAILED: alone('The server’s browser could not show the page', '', 'retry', 'visit'),
  SECTION_NOT_FOUND: alone('That part was not found', 'The document may have changed.'),
  INVALID_ARGUMENT: alone(
    'That cannot be shown',
    'The address asks for something that is not there, such as a page past the end.',
    'edit',
  ),
  BUSY: CROWDED,
  RATE_LIMITED: CROWDED,
  UNAVAILABLE: CROWDED,
  NO_SERVER: alone('The Pagewell server does not answer', 'Check your connection, and that it still runs.', 'retry'),
  NO_TOKEN: alone('A token is needed', 'This server reads pages only for those who have an access token.', 'retry'),
  NO_FILE: alone(
    'The file is not open',
    'A local file is not kept when you leave or reload this page.',
    'choose-again',
  ),
  NO_PLACE: alone('That link leads nowhere', 'This document has no place of that name.'),
  BAD_FILE: alone('The file cannot be opened', 'It is a folder, or has changed since you chose it.', 'choose-again'),
} satisfies Partial<Record<ErrorCode | 'RATE_LIMITED' | OwnCode, Wording>>;

/** These help only where the server's message advises them. */
const ADVISED_BY: Partial<Record<Remedy, string>> = { 'read-full': 'mode "full"', 'show-pages': 'mode "image"' };
const PAGE_COUNT = /The PDF has \d+ pages?/;

const SETTING = /\b[A-Z]+(?:_[A-Z]+)+\b/;
/** How the server names an argument to a model. */
const ARGUMENT =
  /\b(?:startIndex|contentHash|max[A-Z]\w+|(?:mode|render|links|pages)[ :=]+")|\b(?:[Pp]ass|[Uu]se|[Tt]ry|[Aa]s|A) (?:\w+ as )?(?:section|selector|query|keywords|include|refresh|a deeper)\b|(?:^|[,:] )(?:or )?[Pp]ass |^(?:Leave|Loosen) |[Qq]uery searches|^\w+ was ignored|fetch-url|[Tt]he user can|offsets/;
/** Quoted text is a stranger's, and neither ends a sentence nor names an argument. */
const QUOTED = /"(?:\\.|[^"\\])*"/g;
const SENTENCE = new RegExp(`(?:${QUOTED.source}|.)+?(?:[.!?](?= )|$)`, 'gs');

function isForModel(words: string): boolean {
  const own = words.replace(QUOTED, '""');
  return ARGUMENT.test(own) || SETTING.test(own);
}

/** Warnings have no codes, so what they tell a model or an operator to do is known by the names in it. */
function sentencesForPeople(message: string): string[] {
  const sentences = message.replace(new RegExp(` \\(${SETTING.source}\\)`, 'g'), '').match(SENTENCE) ?? [];
  return sentences.map((sentence) => {
    if (!isForModel(sentence)) return sentence.trim();
    // What is wrong can share a sentence with what to do.
    const [fault = ''] = sentence.trim().split(/: (?=[a-z])|, (?:so|and) /, 1);
    return isForModel(fault) || /^(?:To|If|For|Try|Check) /.test(fault) ? '' : `${fault}.`;
  });
}

export const forPeople = (warning: string): string => sentencesForPeople(warning).filter(Boolean).join(' ');

export const titleOf = (code: string): string => (WORDINGS[code] ?? OTHER).title;

export function explain(error: unknown) {
  const { code, message, body } = error instanceof ReadFailure ? error : new ReadFailure('PAGE_ERROR', String(error));
  const { title, advice, remedies: possible, showsCause } = WORDINGS[code] ?? OTHER;
  const pageCount = code === 'INVALID_ARGUMENT' && PAGE_COUNT.exec(message)?.[0];
  const [cause = ''] = showsCause ? sentencesForPeople(message) : [];
  const remedies = possible.filter((remedy) => message.includes(ADVISED_BY[remedy] ?? ''));
  const text = pageCount ? `${pageCount}.` : `${cause} ${advice}`.trim();
  return { code, title, remedies, body: body.replace(/^`{3,}.*\n?/gm, '').trim(), text };
}

import { MIMEType } from 'node:util';

export interface Format {
  /** `unknown` is a type that says nothing or names binary data: it is read only if its bytes turn out to be text. */
  kind: 'html' | 'markdown' | 'pdf' | 'text' | 'unknown';
  mediaType?: string;
  charset?: string;
  /** The code fence's language. */
  language?: string;
}

export interface Body {
  bytes: Uint8Array;
  contentType?: string;
  /** The URL's or the local file's path, for its extension. */
  path?: string;
  /** A file from a code host, where HTML is source code rather than a page. */
  isSourceFile?: boolean;
}

const SNIFFED_BYTES = 1024;
/** A file may open with a byte order mark, in any encoding, and white space. */
const HTML_START =
  /^[\s\xbb\xbf\xef\xfe\xff]*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*-->\s*)*<(?:!doctype\s+html|html|head|body)[\s>]/i;
const HTML_FRAGMENT_START = /^[^<\w{[]*<(?:!--|[a-z][a-z\d]*[\s>])|^[^{[].*<\/(?:p|a|b|i|em|strong|div|span|h\d|li)>/is;
const TEXT_TYPE =
  /^text\/|[/+-](?:json|jsonl|ndjson|xml|yaml|toml|javascript|ecmascript|typescript|sql|graphql|sh|tex)$/;
const SUBTYPE_LANGUAGE = /[/+-](json|xml|yaml|toml|javascript|typescript|css|csv|sql|graphql|python|sh)$/;

/** Extensions and file names that differ from their language's usual name on a fence. */
const LANGUAGES = new Map(
  Object.entries({
    javascript: 'js mjs cjs',
    typescript: 'ts mts cts',
    python: 'py pyi',
    ruby: 'rb gemfile rakefile',
    rust: 'rs',
    c: 'h',
    cpp: 'cc cxx hpp hh',
    csharp: 'cs',
    kotlin: 'kt kts',
    bash: 'sh',
    powershell: 'ps1',
    perl: 'pl pm',
    haskell: 'hs',
    elixir: 'ex exs',
    erlang: 'erl',
    yaml: 'yml',
    html: 'htm',
    markdown: 'md',
    diff: 'patch',
    hcl: 'tf',
    dockerfile: 'dockerfile',
    makefile: 'makefile mk',
  }).flatMap(([language, names]) => names.split(' ').map((name) => [name, language] as const)),
);

function languageOfPath(path = ''): string | undefined {
  const [stem = '', ...extensions] = path.toLowerCase().split(/[\\/]/).pop()?.split('.') ?? [];
  const extension = extensions.pop();
  if (extension === undefined) return LANGUAGES.get(stem);
  return LANGUAGES.get(extension) ?? (/^(?!te?xt$)[a-z][a-z\d]{0,9}$/.test(extension) ? extension : undefined);
}

function parseContentType(contentType = ''): Pick<Format, 'mediaType' | 'charset'> {
  try {
    const { essence, params } = new MIMEType(contentType);
    return { mediaType: essence, charset: params.get('charset') ?? undefined };
  } catch {
    return {};
  }
}

/** Decides how to read a body. Its first bytes outrank its declared type, which servers often get wrong. */
export function formatOf({ bytes, contentType, path, isSourceFile }: Body): Format {
  const declared = parseContentType(contentType);
  const { mediaType = '' } = declared;
  // Without its NULs, the start of UTF-16 text reads like ASCII.
  const start = String.fromCharCode(...bytes.subarray(0, SNIFFED_BYTES)).replaceAll('\0', '');
  const pathLanguage = languageOfPath(path);
  // Servers take TypeScript's extension for that of a video stream.
  const isText = TEXT_TYPE.test(mediaType) || mediaType === 'video/mp2t';

  if (/^[\s\x80-\xff]*%PDF-/.test(start)) return { ...declared, kind: 'pdf' };
  if (/^text\/html$|^application\/xhtml/.test(mediaType)) return { ...declared, kind: 'html' };
  if (!isSourceFile && HTML_START.test(start)) return { ...declared, kind: 'html' };
  if (mediaType.endsWith('pdf') || (!isText && pathLanguage === 'pdf')) return { ...declared, kind: 'pdf' };
  if (/^text\/(?:x-)?markdown$/.test(mediaType)) return { ...declared, kind: 'markdown' };

  const language = SUBTYPE_LANGUAGE.exec(mediaType)?.[1] ?? pathLanguage;
  if (language === 'markdown' || language === 'mdx') return { ...declared, kind: 'markdown' };
  const looksLikeHtml = language === 'html' || (language === undefined && HTML_FRAGMENT_START.test(start));
  if (!isText && !isSourceFile && looksLikeHtml) return { ...declared, kind: 'html' };
  return { ...declared, kind: isText ? 'text' : 'unknown', language };
}

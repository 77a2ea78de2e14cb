// --save-pictures: a document's pictures as files in a folder beside it, linked from its Markdown.
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { formatOf } from '../convert/format.js';
import { withImageTargets } from '../convert/markdown-links.js';
import type { Picture } from '../document/types.js';
import { PagewellError } from '../failures/errors.js';
import { formatAddress } from '../markdown/addresses.js';
import { isWebUrl } from '../net/url.js';
import { LOCAL_OWNER } from '../reader/call.js';
import { writeAtomically } from '../reader/saved/atomic-write.js';
import type { ReaderService } from '../reader/service.js';
import type { Snapshot } from '../reader/snapshot.js';
import { variantOf } from '../reader/variant.js';
import { quote } from '../text/quote.js';
import { cannotWrite } from './files.js';
import { extensionOf } from './pictures.js';

const MAX_PICTURES = 1000;
/** One conversion gives this many, and holds them all in memory. */
const PICTURES_AT_ONCE = 100;
const TIME_PER_PICTURE_MS = 10_000;
const CALL = { owner: LOCAL_OWNER };

type Image = Pick<Picture, 'bytes' | 'mediaType'>;

/** Puts a link before each mark, or in place of one that has only a name. */
function withLinkedMarks(markdown: string, files: Map<string, string>): string {
  return markdown.replace(
    /^( *)<!-- ((?:figure|formula) p\d+-\d+)|\((picture \d+)(\)|(?=:))/gm,
    (mark, indent, inPdf, embedded, end) => {
      const name: string = inPdf ?? embedded;
      const file = files.get(name);
      if (!file) return mark;
      const link = `![${name}](${file})`;
      return inPdf ? `${indent}${link}\n\n${mark}` : end ? link : `${link} ${mark}`;
    },
  );
}

/** Gives what is to be saved under `slug`. A picture that fails is left as it was, with a warning. */
export function createPictureSaver(service: ReaderService, folder: string) {
  const { settings, backends } = service;

  async function imageAt(url: URL, page: URL): Promise<Image> {
    // A stranger's page must not be able to make requests under the user's logins.
    const beforeRedirect = async ({ origin }: URL) => {
      if (origin === page.origin || !backends.fetcher.sendsLogin(origin)) return;
      throw new PagewellError('BLOCKED_ADDRESS', 'It is on another site, to which a login would be sent.');
    };
    await beforeRedirect(url);
    const options = { timeoutMs: settings.fetchTimeoutMs, prefer: 'html', accept: '*/*', beforeRedirect } as const;
    const { bytes, contentType } = await backends.fetcher.fetch(url.href, options);
    const body = { bytes, contentType, path: url.pathname };
    const { kind } = formatOf(body);
    if (kind === 'svg') return { bytes, mediaType: 'image/svg' };
    const request = { ...variantOf({}), url: url.href, refresh: false };
    const read = kind === 'image' ? await service.readBytes(body, url, undefined, request, CALL) : undefined;
    if (!read?.pictures?.[0]) throw new PagewellError('UNSUPPORTED_TYPE', 'It is not an image.');
    return read.pictures[0];
  }

  return async (snapshot: Snapshot, slug: string): Promise<Snapshot> => {
    const { document } = snapshot;
    const page = new URL(snapshot.finalUrl);
    const warnings = [...document.warnings];
    const files = new Map<string, string>();
    const unsaved = (what: string) => (error: unknown) => {
      if (!(error instanceof PagewellError) || error.code === 'CANCELLED') throw error;
      warnings.push(`${what} not saved. ${error.message}`);
    };

    async function save(key: string, name: string, picture: Image) {
      const file = `${slug}.pictures/${name.replace(' ', '-')}${extensionOf(picture)}`;
      const path = join(folder, file);
      await mkdir(dirname(path), { recursive: true, mode: 0o700 })
        .then(() => writeAtomically(path, picture.bytes))
        .catch(cannotWrite(path));
      files.set(key, formatAddress(file));
    }

    const addresses = new Set<string>();
    withImageTargets(document.markdown, (address) => void addresses.add(address));
    for (const [index, address] of [...addresses].slice(0, MAX_PICTURES).entries()) {
      const url = URL.parse(address, page.href);
      const picture = url && isWebUrl(url) && (await imageAt(url, page).catch(unsaved(`${quote(address)} was`)));
      if (picture) await save(address, `image ${index + 1}`, picture);
    }
    let markdown = withImageTargets(document.markdown, (address) => files.get(address));

    const { pictureNames = [] } = document;
    const waiting = pictureNames.slice(0, Math.max(0, MAX_PICTURES - addresses.size));
    while (waiting.length > 0) {
      const names = waiting.splice(0, PICTURES_AT_ONCE);
      const timeoutMs = settings.transformTimeoutMs + names.length * TIME_PER_PICTURE_MS;
      const drawn = await service
        .load(page, { ...variantOf({}), picture: { names } }, { ...CALL, timeoutMs })
        .catch(unsaved(`The pictures from "${names[0]}" to "${names.at(-1)}" were`));
      warnings.push(...(drawn?.document.warnings ?? []));
      for (const picture of drawn?.document.pictures ?? []) await save(picture.place, picture.place, picture);
    }
    markdown = withLinkedMarks(markdown, files);

    for (const [index, picture] of (document.pictures ?? []).entries()) {
      const name = `picture ${index + 1}`;
      await save(name, name, picture);
      markdown += `\n![${name}](${files.get(name)})\n`;
    }
    const count = addresses.size + pictureNames.length;
    if (count > MAX_PICTURES) warnings.push(`Only the first ${MAX_PICTURES} of ${count} pictures were saved.`);
    return { ...snapshot, document: { ...document, markdown, warnings, pictures: undefined } };
  };
}

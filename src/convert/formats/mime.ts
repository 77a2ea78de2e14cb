import type { Address } from 'postal-mime';
import { convertHtmlPage } from '../../html/convert.js';
import { parseMime, readHtml } from '../../office/html.js';
import { metadataOf, startReading, writeDocument } from '../../office/reading.js';
import { element } from '../../office/xml.js';
import { counted } from '../../text/counted.js';
import { createText } from '../../tree/nodes.js';
import { decode } from '../decode.js';
import type { Converter } from '../format.js';
import { checkHtmlSize } from '../limits.js';

const HEAD_BYTES = 8192;

const nameOf = ({ name, address, group }: Address): string =>
  group ? `${name}: ${group.map(nameOf).join(', ')}` : name && address ? `${name} <${address}>` : address || name;

/** An MHTML file is read as the page that it saved. */
export const convertSavedPage: Converter = async (job, format, timeBudgetMs) => {
  const source = Buffer.from(job.bytes).toString('latin1');
  // As attachments, the page and its frames stay apart and undecoded: only their own HTML names their encoding.
  const apart = source.replace(/^(?=Content-Type:\s*text\/html)/gim, 'Content-Disposition: attachment\r\n');
  const { attachments } = await parseMime(Buffer.from(apart, 'latin1'));
  const parts = attachments.filter(({ mimeType }) => mimeType === 'text/html');
  const charset = /^Content-Type:\s*text\/html;\s*charset="?([\w-]+)/im.exec(source)?.[1];
  const pages = await Promise.all(
    parts.map(({ content }) => decode(new Uint8Array(content as ArrayBuffer), { ...format, kind: 'html', charset })),
  );
  const [page, ...frames] = pages;
  if (!page) return convertEmail(job, format, timeBudgetMs);
  // A workbook is saved as a frame for each sheet. Most other frames are advertisements.
  const isFrameset = /<frameset\b/i.test(page.text);
  const shown = isFrameset ? frames : job.options.mode === 'full' ? pages : [page];
  const html = shown.map(({ text }) => text).join('');
  if (frames.length && !isFrameset && shown.length === 1)
    page.warnings.push(
      `Left out: ${counted(frames.length, 'frame')} saved with the page. Pass mode "full" to read them.`,
    );
  checkHtmlSize(html.length, job.maxHtmlBytes);
  const location = /^(?:Snapshot-)?Content-Location: *(https?:\S+)/im.exec(source.slice(0, HEAD_BYTES))?.[1];
  const { document } = convertHtmlPage(html, location ?? job.url, job.options, timeBudgetMs);
  return { document: { ...document, warnings: [...page.warnings, ...document.warnings] } };
};

export const convertEmail: Converter = async (job) => {
  const { subject, from, to, cc, date, html, text = '', attachments } = await parseMime(job.bytes);
  checkHtmlSize(html?.length ?? 0, job.maxHtmlBytes);
  const reading = startReading(job);
  const listed = new Set(attachments);
  const find = (address: string) => {
    const picture = attachments.find(({ contentId }) => `cid:${contentId?.slice(1, -1)}` === address);
    if (picture) listed.delete(picture);
    return picture && (() => new Uint8Array(picture.content as ArrayBuffer));
  };
  // Plain text keeps its line breaks and its columns only in a fence.
  const body = html ? readHtml(html, reading, { find }) : element('pre', [createText(text.trimEnd())], { class: '' });
  const [sender, recipients, copied] = [from && [from], to, cc].map((people) => people?.map(nameOf).join(', '));
  const fields = Object.entries({ From: sender, To: recipients, Cc: copied, Date: date });
  const names = [...listed].map(({ filename, mimeType }) => element('li', filename ?? `(unnamed ${mimeType})`));
  if (names.length) reading.warnings.add('Attachments are listed by name, and not read.');
  Object.assign(reading, { source: 'email', metadata: metadataOf({ title: subject }) });
  const nodes = [
    element('h1', subject ?? ''),
    element('p', fields.flatMap(([name, value]) => (value ? `${name}: ${value}` : [])).join('\n')),
    body,
    ...(names.length ? [element('h2', 'Attachments'), element('ul', names)] : []),
  ];
  return { document: await writeDocument(nodes, reading, job) };
};

import * as z from 'zod';
import { rstHeadings } from '../structure/rst.js';
import { type Adapter, optionalText } from './adapter.js';
import { describeRelease, element, fenced, fromMarkdown } from './compose.js';

/** Some projects paste their whole licence into its field. */
const MAX_LICENCE_CHARS = 100;

const project = z.object({
  info: z.object({
    name: z.string(),
    version: z.string(),
    summary: optionalText,
    description: z.string().nullable(),
    description_content_type: optionalText,
    license: optionalText,
    license_expression: optionalText,
    classifiers: z.array(z.string()).catch([]),
    home_page: optionalText,
    project_urls: z.record(z.string(), z.string()).catch({}),
    requires_python: optionalText,
    yanked: z.boolean().optional(),
    yanked_reason: optionalText,
  }),
  urls: z.array(z.object({ upload_time_iso_8601: optionalText, upload_time: optionalText })).catch([]),
});

/** reStructuredText stays as it was written, in a fence for each section. */
function fromRst(text: string) {
  const block = (source: string) => source.trim() && fenced(source.replace(/^\n+/, '').trimEnd(), 'rst');
  let position = 0;
  const sections = rstHeadings(text).flatMap(({ text: title, level, offset, end }) => {
    const before = block(text.slice(position, offset));
    position = end;
    return [before, element(`h${Math.min(level + 1, 6)}`, [title])];
  });
  return element('div', [...sections, block(text.slice(position))]);
}

function readmeOf(text: string, type: string) {
  if (/markdown/i.test(type)) return fromMarkdown(text);
  return /plain/i.test(type) ? fenced(text, 'text') : fromRst(text.replaceAll('\r\n', '\n'));
}

export const pypi: Adapter = (job, requests) => {
  const sourceUrl = `https://pypi.org/pypi/${[job.groups.name, job.groups.version].filter(Boolean).join('/')}/json`;
  const { info, urls } = requests.json(sourceUrl, project);
  const linkTo = (label: RegExp) => Object.entries(info.project_urls).find(([name]) => label.test(name))?.[1];
  const classified = info.classifiers
    .filter((name) => name.startsWith('License ::'))
    .map((name) => name.split(' :: ').at(-1));
  const licence = info.license?.trim() ?? '';
  const isName = licence.length <= MAX_LICENCE_CHARS;
  const fields = {
    Yanked: info.yanked && (info.yanked_reason || 'yes'),
    Status: info.classifiers.includes('Development Status :: 7 - Inactive') && 'inactive',
    Published: urls
      .flatMap((file) => file.upload_time_iso_8601 ?? file.upload_time ?? [])
      .sort()[0]
      ?.slice(0, 10),
    Licence:
      info.license_expression ||
      (isName && licence) ||
      classified.join(', ') ||
      (licence && `${licence.slice(0, MAX_LICENCE_CHARS)}…`),
    Repository: linkTo(/^(?:source(?:[ _-]?code)?|repo(?:sitory)?|code|git(?:hub|lab))$/i),
    Homepage: linkTo(/^home/i) ?? info.home_page,
    Documentation: linkTo(/^doc/i),
    'Requires Python': info.requires_python,
  };
  const readme = info.description ? readmeOf(info.description, info.description_content_type ?? '') : undefined;
  return { sourceUrl, document: describeRelease({ ...info, fields, readme }, job) };
};

import { gunzipSync } from 'node:zlib';
import { parseTar } from 'nanotar';
import * as z from 'zod';
import { quote } from '../../text/quote.js';
import {
  type Adapter,
  attempt,
  optionalText,
  type Requests,
  RouteFailure,
  type RouteJob,
  unexpected,
} from './adapter.js';
import { describeRelease, fromMarkdown, rebase } from './compose.js';

/** The registry keeps about this much of a README. */
const CUT_README_CHARS = 65_000;
const MAX_UNPACKED_BYTES = 40 * 2 ** 20;
const GONE = { status: 404 };

const manifest = z.object({
  version: z.string(),
  description: optionalText,
  license: z
    .string()
    .or(z.object({ type: z.string() }).transform(({ type }) => type))
    .catch(''),
  repository: z
    .object({ url: z.string(), directory: optionalText })
    .or(z.string().transform((url) => ({ url, directory: undefined })))
    .optional()
    .catch(undefined),
  homepage: optionalText,
  deprecated: optionalText,
  readme: optionalText,
  dist: z.object({ tarball: optionalText, unpackedSize: z.number().optional() }).catch({}),
});
const packument = z.object({
  'dist-tags': z.record(z.string(), z.string()),
  versions: z.record(z.string(), z.looseObject({})),
  time: z.record(z.string(), optionalText).catch({}),
  readme: optionalText,
});
type Manifest = z.infer<typeof manifest>;
type Packument = z.infer<typeof packument>;

/** `git+ssh://git@host/o/r.git`, `github:o/r` and `o/r` as a browser takes them. */
const webAddressOf = (repository: string) =>
  repository
    .replace(/^(?:github:)?(?=[\w.-]+\/[\w.-]+$)/, 'https://github.com/')
    .replace(/^(?:git\+\w+|git|ssh):\/\/(?:git@)?|^git@/, 'https://')
    .replace(/^(https:\/\/[^/:]+):(?!\d)/, '$1/')
    .replace(/\.git(?:#.*)?$/, '');

function readmeInTarball({ dist }: Manifest, registry: string, requests: Requests): string {
  const url = URL.parse(dist.tarball ?? '');
  if (url?.origin !== new URL(registry).origin || (dist.unpackedSize ?? 0) > MAX_UNPACKED_BYTES) {
    throw new RouteFailure("The package's archive is too large, or not on the registry.");
  }
  const { bytes } = requests.get(url.origin + url.pathname);
  try {
    const filter = ({ name }: { name: string }) => /^[^/]+\/readme(?:\.md|\.markdown)?$/i.test(name);
    return (
      parseTar(new Uint8Array(gunzipSync(bytes, { maxOutputLength: MAX_UNPACKED_BYTES })), { filter })[0]?.text ?? ''
    );
  } catch {
    throw new RouteFailure("The package's archive is too large, or damaged.");
  }
}

/** The list of all versions can pass the size limit. One version's manifest then stands for it, without dates. */
function packumentAt(url: string, wanted: string, requests: Requests): Packument {
  const all = attempt(() => requests.json(url, packument));
  if (!(all instanceof RouteFailure)) return all;
  if (all.details.code !== 'TOO_LARGE') {
    if (/"unpublished"\s*:/.test(requests.text(url))) throw new RouteFailure('The package was unpublished.', GONE);
    throw all;
  }
  return { 'dist-tags': {}, time: {}, versions: { [wanted]: requests.json(`${url}/${wanted}`, z.looseObject({})) } };
}

/** A packument holds one README: the start of that of the version published last. Any other is in its archive. */
function readmeOf(release: Manifest, { time, versions, readme }: Packument, registry: string, requests: Requests) {
  const published = time[release.version] ?? '';
  const isLast = Object.keys(versions).every((other) => other === release.version || (time[other] ?? '') < published);
  const listed = [release.readme, readme].find((text) => text && !text.startsWith('ERROR: No README'));
  const isOwn = isLast || listed === release.readme;
  if (listed && isOwn && listed.length < CUT_README_CHARS) return { text: listed };
  const text = attempt(() => readmeInTarball(release, registry, requests));
  if (!listed || !(text instanceof RouteFailure)) return { text };
  const doubt = isOwn ? 'is cut at 64 kB' : 'is that of the version published last, and may not fit this one';
  return { text: listed, warnings: [`The README ${doubt}. ${text.message}`] };
}

function fromRegistry(registry: string, job: RouteJob, requests: Requests) {
  const { name = '', version: wanted = 'latest' } = job.groups;
  const sourceUrl = registry + name.replace('/', '%2f');
  const all = packumentAt(sourceUrl, wanted, requests);
  const tags = all['dist-tags'];
  const entry = all.versions[tags[wanted] ?? wanted];
  if (!entry) throw new RouteFailure(`The package has no version ${quote(wanted)}.`, GONE);
  const release = manifest.safeParse(entry).data;
  if (!release) throw unexpected();

  const { text, warnings = [] } = readmeOf(release, all, registry, requests);
  if (/[?&]activeTab=(?!readme)/.test(job.url))
    warnings.push(`This is the README, not the URL's tab. Versions and dependencies are in ${quote(sourceUrl)}.`);
  const repository = release.repository && webAddressOf(release.repository.url);
  const folder = [repository, 'raw/HEAD', release.repository?.directory].filter(Boolean).join('/');
  const base = repository?.startsWith('https://github.com/') ? `${folder}/` : undefined;
  const fields = {
    Deprecated: release.deprecated,
    Latest: tags.latest !== release.version && tags.latest,
    Published: all.time[release.version]?.slice(0, 10),
    Licence: release.license,
    Repository: repository,
    Homepage: release.homepage !== `${repository}#readme` && release.homepage,
  };
  const readme = text instanceof RouteFailure ? text : text ? rebase(fromMarkdown(text), base) : undefined;
  const about = { name, version: release.version, summary: release.description };
  return { sourceUrl, document: describeRelease({ ...about, fields, readme, warnings }, job) };
}

/** A mirror may want a login, which is never sent. The link is to a public package, so the public registry comes next. */
export const npm: Adapter = (job, requests) => {
  let failure: RouteFailure | undefined;
  for (const registry of job.registries) {
    const adapted = attempt(() => fromRegistry(registry, job, requests));
    if (!(adapted instanceof RouteFailure)) return adapted;
    failure ??= adapted;
  }
  throw failure;
};

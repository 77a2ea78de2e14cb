import * as z from 'zod';
import { type Adapter, attempt, optionalText, RouteFailure } from './adapter.js';
import { describeRelease, fromHtml } from './compose.js';

const version = z.object({
  num: z.string(),
  created_at: z.string(),
  license: optionalText,
  rust_version: optionalText,
  yanked: z.boolean(),
  yank_message: optionalText,
});
const listing = z.object({
  crate: z.object({
    name: z.string(),
    description: optionalText,
    repository: optionalText,
    documentation: optionalText,
    default_version: optionalText,
    max_stable_version: optionalText,
    max_version: optionalText,
  }),
  versions: z.array(version).nullish(),
});

export const crates: Adapter = (job, requests) => {
  const sourceUrl = `https://crates.io/api/v1/crates/${job.groups.name}`;
  const { crate, versions } = requests.json(sourceUrl, listing);
  const latest = crate.default_version ?? crate.max_stable_version ?? crate.max_version ?? '';
  const number = job.groups.version ?? latest;
  // The README's address needs the name as it was published, with its own dashes or underscores.
  const versionUrl = `https://crates.io/api/v1/crates/${encodeURIComponent(crate.name)}/${encodeURIComponent(number)}`;
  const release =
    versions?.find(({ num }) => num === number) ?? requests.json(versionUrl, z.object({ version })).version;
  const readme = attempt(() => fromHtml(requests.text(`${versionUrl}/readme`)));
  // The static host answers 403 for a file that it lacks.
  const hasNone = readme instanceof RouteFailure && [403, 404].includes(readme.details.status ?? 0);
  const fields = {
    Yanked: release.yanked && (release.yank_message || 'yes'),
    Latest: latest !== release.num && latest,
    Published: release.created_at.slice(0, 10),
    Licence: release.license,
    Repository: crate.repository,
    Documentation: crate.documentation,
    'Requires Rust': release.rust_version,
  };
  const about = { name: crate.name, version: release.num, summary: crate.description };
  return { sourceUrl, document: describeRelease({ ...about, fields, readme: hasNone ? undefined : readme }, job) };
};

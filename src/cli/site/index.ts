import { siteArguments } from '../../crawl/arguments.js';
import { readSite } from '../../crawl/read-site.js';
import { parseArguments, withDefaults } from '../../reader/arguments.js';
import { LOCAL_OWNER } from '../../reader/call.js';
import { quote } from '../../text/quote.js';
import { emit, localPathOf } from '../files.js';
import { type Flags, refuseMisfits } from '../flags.js';
import { folderPathOf, requireWritable } from '../folder.js';
import { printWarnings, toJson, usageError } from '../terminal.js';
import { withService } from '../with-service.js';
import { saveArguments, saveSite } from './save.js';

function runAnswer(url: string, { json, output, ...given }: Flags): Promise<void> {
  refuseMisfits(given, siteArguments, "does not apply to a site's answer or map.");
  const args = parseArguments(siteArguments, { ...given, url });
  return withService(undefined, async (service) => {
    const result = await readSite(service, args, { owner: LOCAL_OWNER });
    await emit(json ? toJson(result) : result.markdown, output);
    if (!json) printWarnings(result.warnings);
  });
}

function runSave(url: string, folder: string, given: Flags): Promise<void> {
  refuseMisfits(given, saveArguments, 'does not apply to saving a site.');
  return withService(folder, async (service) => {
    const args = parseArguments(withDefaults(saveArguments, service.settings), { ...given, url });
    await requireWritable(folder);
    await service.timed({ owner: LOCAL_OWNER, timeoutMs: Number.POSITIVE_INFINITY }, (call) =>
      saveSite(service, folder, args, call),
    );
  });
}

/** Prints a site's answer to a query or its map, or saves its pages. */
export async function runSite(targets: string[], { site: _site, outDir, ...flags }: Flags) {
  const [url] = targets;
  if (url === undefined || targets.length > 1) throw usageError('--site takes one URL.');
  if (localPathOf(url) !== undefined) {
    throw usageError(`${quote(url)} is a local file, and --site takes a URL.`);
  }
  if (outDir) return runSave(url, folderPathOf(outDir), flags);
  if (flags.skipExisting) throw usageError('--skip-existing needs --out-dir.');
  return runAnswer(url, flags);
}

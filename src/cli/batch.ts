import { existsSync, statSync } from 'node:fs';
import { toFailure } from '../failures/log.js';
import { batchPageArguments, documentArguments, parseArguments, withDefaults } from '../reader/arguments.js';
import { distinctDocuments, distinctUrls, readBatch, withContent } from '../reader/batch.js';
import { LOCAL_OWNER } from '../reader/call.js';
import type { BatchItem } from '../reader/results.js';
import { variantTags } from '../reader/saved/slug.js';
import { variantOf } from '../reader/variant.js';
import { quote } from '../text/quote.js';
import { readLocal } from './files.js';
import { type Flags, refuseMisfits } from './flags.js';
import { createPageLog, folderPathOf, interrupted, requireWritable, savedFilesIn } from './folder.js';
import { createPictureSaver } from './save-pictures.js';
import { drawProgress, EXIT_CODES, eraseProgress, print, printNote, toJson, usageError } from './terminal.js';
import { withService } from './with-service.js';

/** A saved document is always whole, so the flags that take a view of one do not apply. */
const batchFlags = documentArguments.extend({ mode: batchPageArguments.shape.mode });

/** Saves any number of URLs to a folder. Paths, or with `--sections` entries, go to stdout; failures and the summary go to stderr. */
export async function runBatch(targets: string[], flags: Flags): Promise<void> {
  const { outDir, input, skipExisting, savePictures, json, sections = false, ...pageFlags } = flags;
  refuseMisfits(pageFlags, batchFlags, 'applies to one page. Leave it out to save several, as they are saved whole.');
  // "notes.md" would otherwise be taken for a host name, and sent to the network.
  const file = targets.find((target) => existsSync(target) && statSync(target).isFile());
  if (file) {
    throw usageError(
      `${quote(file)} is a file. Pass a list of URLs with --input, or convert one file at a time with -o.`,
    );
  }

  await withService(outDir && folderPathOf(outDir), async (service) => {
    const args = parseArguments(withDefaults(batchFlags, service.settings), pageFlags);
    const folder = service.settings.outputDir;
    if (!folder && (savePictures || !sections)) {
      const what = savePictures ? 'Pictures' : 'Several URLs';
      throw usageError(`${what} need a folder to be saved in. Add --out-dir.`);
    }
    const listed = input
      ? (await import('./url-list/index.js')).readUrlList(await readLocal(input, service.settings.maxBodyMb))
      : [];
    const urls = distinctUrls([...targets, ...listed.flatMap((entry) => ('url' in entry ? entry.url : []))], sections);
    const unclear = listed.flatMap((entry): BatchItem[] =>
      'url' in entry ? [] : [{ url: entry.text, status: 'error', errorCode: 'INVALID_URL', error: entry.problem }],
    );
    for (const { error } of unclear) printNote(`INVALID_URL: ${error}`);
    if (!urls.length) throw usageError('No URL was given, as an argument or in --input.');
    if (folder) await requireWritable(folder, outDir ? undefined : 'Change PAGEWELL_OUTPUT_DIR, or add --out-dir.');

    const tags = variantTags(variantOf(args));
    const saved = folder && skipExisting ? await savedFilesIn(folder, tags) : undefined;
    const wanted = urls.filter((url) => !saved?.has(url));
    const logPage = createPageLog(tags, !json && !sections);
    let done = 0;

    async function onItem(item: BatchItem) {
      // After Ctrl-C, every URL that is left ends this way.
      if (item.errorCode === 'CANCELLED') return;
      await logPage(item);
      drawProgress(++done, wanted.length);
    }

    const log = { error: (message: string, fields?: object) => printNote(`${message} ${JSON.stringify(fields)}`) };
    const options = {
      ...args,
      sections,
      returnContent: sections,
      save: folder !== undefined,
      isPatient: true,
      beforeSave: savePictures && folder ? createPictureSaver(service, folder) : undefined,
      onItem,
      toFailure: (error: unknown) => toFailure(error, log),
    };
    if (wanted.length) drawProgress(0, wanted.length);
    const call = { owner: LOCAL_OWNER };
    const entries = await readBatch(service, wanted, options, call);
    const shown = sections ? distinctDocuments(entries) : [];
    const items = [...(await withContent(service, entries, shown, options, call)), ...unclear];
    eraseProgress();
    for (const [index, { url, markdown, warnings = [] }] of items.entries()) {
      await logPage({ url, warnings: warnings.slice(entries[index]?.item.warnings?.length) });
      if (markdown && !json) print(`${markdown}\n`);
    }

    if (items.some(({ errorCode }) => errorCode === 'CANCELLED')) throw interrupted();
    const failed = items.filter(({ status }) => status === 'error').length;
    const counts = {
      total: urls.length + unclear.length,
      succeeded: items.length - failed,
      failed,
      skipped: urls.length - wanted.length,
    };
    if (json) print(toJson({ ...counts, outputDir: folder, items }));
    if (folder) printNote(`${counts.succeeded} saved, ${failed} failed, ${counts.skipped} skipped, in ${folder}`);
    if (failed) process.exitCode = EXIT_CODES.partial;
  });
}

import { pathToFileURL } from 'node:url';
import { normalizeUrl } from '../net/url.js';
import { parseArguments, readArguments, withDefaults } from '../reader/arguments.js';
import { LOCAL_OWNER } from '../reader/call.js';
import { emit, localPathOf, readLocal } from './files.js';
import type { Flags } from './flags.js';
import { writePictures } from './pictures.js';
import { printNote, printWarnings, toJson } from './terminal.js';
import { withService } from './with-service.js';

/** Prints one page, file or stdin as Markdown or JSON. */
export async function runRead(target: string, flags: Flags): Promise<void> {
  const { json, output, baseUrl, explain, ...readFlags } = flags;
  const path = localPathOf(target);
  const base = baseUrl === undefined ? undefined : normalizeUrl(baseUrl);
  const call = { owner: LOCAL_OWNER };

  await withService(undefined, async (service) => {
    const { settings } = service;
    const args = parseArguments(withDefaults(readArguments, settings), { ...readFlags, url: target });
    if (!explain) service.warm();
    const body = path === undefined ? undefined : { bytes: await readLocal(path, settings.maxBodyMb), path };
    if (explain) {
      const page = body ? { ...body, finalUrl: base?.href } : await service.fetch(normalizeUrl(target).href);
      const { runExplain } = await import('./explain.js');
      return emit(await runExplain(page, args.exclude, settings, json), output);
    }
    const location = base ?? (path === '-' ? new URL('stdin:') : pathToFileURL(path ?? ''));
    const result = body
      ? await service.readBytes(body, location, base?.href, args, call)
      : await service.read({ ...args, save: settings.outputDir !== undefined }, call);

    const pictures = result.pictures && (await writePictures(result.pictures, result.finalUrl, output));
    const paths = pictures?.map((picture) => `${picture.path}\n`) ?? [];
    const text = json ? toJson({ ...result, pictures }) : [result.tableHeader, result.markdown, ...paths].join('');
    await emit(text, pictures?.length ? undefined : output);
    if (json) return;
    if (result.route) printNote(`read through ${result.route}`);
    printWarnings(result.warnings);
    if (result.nextPageUrl) printNote(`continues at ${result.nextPageUrl}`);
    if (result.nextStartIndex !== undefined) {
      printNote(`truncated: continue with --start-index ${result.nextStartIndex} --content-hash ${result.contentHash}`);
    }
  });
}

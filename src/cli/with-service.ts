import { createLocalService } from '../reader/local.js';
import type { ReaderService } from '../reader/service.js';
import { stopSignal } from '../scheduling/stop-signal.js';
import { loadSettings } from '../settings/load.js';
import { READER_SETTINGS } from '../settings/reader.js';
import { EXIT_CODES, printWarnings } from './terminal.js';

/** Runs a command with a reader, and leaves no worker or browser behind, even on Ctrl-C. */
export async function withService(outputDir: string | undefined, command: (service: ReaderService) => Promise<void>) {
  const { env } = process;
  const settings = loadSettings(READER_SETTINGS, env, { outputDir });
  const service = createLocalService(settings, { env, warn: (warning) => printWarnings([warning]) });
  void stopSignal()
    .then(service.close)
    .then(() => process.exit(EXIT_CODES.interrupted));
  await command(service).finally(service.close);
}

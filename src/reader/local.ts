import type { NetworkMode } from '../net/types.js';
import type { Environment } from '../settings/load.js';
import type { ReaderSettings } from '../settings/reader.js';
import { createFileStore } from './saved/files.js';
import { outputFolderOf } from './saved/folder.js';
import { createReaderService, type ReaderService } from './service.js';

export interface LocalOptions {
  env: Environment;
  warn: (message: string) => void;
  /** The default output folder's name. */
  folderName?: string;
  networkMode?: NetworkMode;
}

/** A reader for one user on their own machine, which saves documents as files. */
export function createLocalService(settings: ReaderSettings, options: LocalOptions): ReaderService {
  const { env, warn, folderName = 'pagewell', networkMode } = options;
  const folder = outputFolderOf(settings.outputDir, env.XDG_RUNTIME_DIR, folderName);
  return createReaderService(settings, { store: createFileStore(folder, settings.retentionDays, warn), networkMode });
}

import { existsSync } from 'node:fs';

/** Chromium's headless shell, if it is installed beside it. It opens no window, so a render takes a third of the CPU. */
export const lightestOf = (chromium) => [`${chromium}-headless-shell`, chromium].find(existsSync);

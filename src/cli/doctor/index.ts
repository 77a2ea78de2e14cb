import { PagewellError } from '../../failures/errors.js';
import type { SettingsTable } from '../../settings/define.js';
import { HTTP_SETTINGS } from '../../settings/http.js';
import { findVariable, loadSettings, variablesOf } from '../../settings/load.js';
import { READER_SETTINGS } from '../../settings/reader.js';
import { SERVER_SETTINGS } from '../../settings/server.js';
import { quote } from '../../text/quote.js';
import { VERSION } from '../../version.js';
import { EXIT_CODES, print } from '../terminal.js';
import { CHECKS, type Check, checkRoutes, type Finding, fail, note, quoteWhole } from './checks.js';

const ALL_SETTINGS: SettingsTable = { ...READER_SETTINGS, ...SERVER_SETTINGS, ...HTTP_SETTINGS };

/** A URL may carry a login even where its setting is no secret. */
const hideLogins = (text: string) => text.replace(/\/\/[^/\s]*@/g, '//…@');

function show(value: unknown): string {
  const text = Array.isArray(value) ? value.join(', ') : String(value ?? '');
  if (!text) return '(none)';
  return typeof value === 'object' || typeof value === 'string' ? quoteWhole(hideLogins(text)) : text;
}

const widthOf = (names: string[]) => Math.max(...names.map(({ length }) => length));

/** Reads each setting by itself, so that a bad one hides no other. In `values`, a bad one has its default. */
function inspectSettings() {
  const values: Record<string, unknown> = {};
  const findings: Finding[] = [];
  const known = new Set<string>();
  const rows = Object.entries(ALL_SETTINGS).map(([key, setting]) => {
    const names = variablesOf(key, setting);
    for (const name of names) known.add(name);
    const variable = findVariable(key, setting, process.env);
    let value = '(invalid)';
    try {
      Object.assign(values, loadSettings({ [key]: setting }, process.env));
      value = setting.secret && variable ? '(hidden)' : show(values[key]);
    } catch (error) {
      Object.assign(values, loadSettings({ [key]: setting }, {}));
      findings.push(fail(hideLogins((error as Error).message)));
    }
    return { name: names[0], value, origin: variable ? `from ${variable.name}` : 'default' };
  });
  // Most likely typing mistakes.
  const strays = Object.keys(process.env).filter((name) => name.startsWith('PAGEWELL_') && !known.has(name));
  findings.push(...strays.map((name) => note(`${quote(name)} is no setting, and has no effect.`)));
  return { rows, findings, settings: values as Parameters<Check>[0] };
}

/** Prints the effective settings without secrets, then checks what they point to. */
export async function runDoctor({ routes }: { routes?: boolean }): Promise<void> {
  const { rows, findings, settings } = inspectSettings();
  const nameWidth = widthOf(rows.map(({ name }) => name));
  const lines = rows.map(({ name, value, origin }) => `  ${name.padEnd(nameWidth)}  ${value.padEnd(10)}  ${origin}\n`);
  print(`Pagewell ${VERSION}\n\nSettings\n${lines.join('')}\nChecks\n`);

  // Routes only when asked, as that sends requests to other people's sites.
  const checks: Record<string, Check> = {
    Settings: async () => findings,
    ...CHECKS,
    ...(routes && { Routes: checkRoutes }),
  };
  const width = widthOf(Object.keys(checks));
  for (const [subject, check] of Object.entries(checks)) {
    const found = await check(settings).catch((error) =>
      error instanceof PagewellError ? fail(error.message) : Promise.reject(error),
    );
    for (const { status, text } of [found].flat()) {
      print(`  ${status.padEnd(4)}  ${subject.padEnd(width)}  ${text}\n`);
      if (status === 'FAIL') process.exitCode = EXIT_CODES.internal;
    }
  }
}

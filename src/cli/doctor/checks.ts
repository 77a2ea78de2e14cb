import { once } from 'node:events';
import { connect } from 'node:net';
import { findBrowser } from '../../browser/find.js';
import { sizeLimitsOf } from '../../convert/limits.js';
import { createWorkers } from '../../convert/workers.js';
import { PagewellError } from '../../failures/errors.js';
import { fileError } from '../../failures/file-error.js';
import { exposureProblemOf } from '../../http/exposure.js';
import { hostOf, portOf } from '../../net/addresses.js';
import { loadLogins } from '../../net/logins.js';
import { createPolicy } from '../../net/policy.js';
import { createProxyChooser, type ProxyServer } from '../../net/proxies.js';
import { findTesseract, openTesseract } from '../../pdf/ocr/tesseract.js';
import { createBackends } from '../../reader/backends.js';
import { LOCAL_OWNER } from '../../reader/call.js';
import { createRoutes } from '../../reader/routes.js';
import { outputFolderOf, prepareFolder } from '../../reader/saved/folder.js';
import { ocrOptionsOf, variantOf } from '../../reader/variant.js';
import { withDeadline } from '../../scheduling/deadline.js';
import type { HttpSettings } from '../../settings/http.js';
import type { ReaderSettings } from '../../settings/reader.js';
import { type MatchedRoute, ROUTES, routeOf } from '../../sites/routes.js';
import { quote } from '../../text/quote.js';
import { requireWritable } from '../folder.js';

const OLDEST_NODE = '20.19';
const CONNECT_MS = 5000;
const MAX_VALUE_CHARS = 400;

export type Finding = { status: 'ok' | 'note' | 'FAIL'; text: string };
/** It may also fail by rejecting with a PagewellError. */
export type Check = (settings: ReaderSettings & HttpSettings) => Promise<Finding | Finding[]>;

const ok = (text: string): Finding => ({ status: 'ok', text });
export const note = (text: string): Finding => ({ status: 'note', text });
export const fail = (text: string): Finding => ({ status: 'FAIL', text });
export const quoteWhole = (value: string) => quote(value, MAX_VALUE_CHARS);

function inTime<T>({ transformTimeoutMs }: ReaderSettings, problem: string, work: (signal: AbortSignal) => Promise<T>) {
  const tooSlow = () => new PagewellError('TIMEOUT', `${problem} within PAGEWELL_TRANSFORM_TIMEOUT_MS.`);
  return withDeadline(undefined, transformTimeoutMs, tooSlow, work);
}

const reasonOf = ({ name, code, message }: NodeJS.ErrnoException) =>
  name === 'AbortError' ? 'no answer' : (code ?? quote(message));

/** Connects, and sends nothing through it. */
function reachProxy({ url, label, variable }: ProxyServer): Promise<Finding> {
  const socket = connect({ host: hostOf(url), port: portOf(url) });
  return once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_MS) })
    .then(() => ok(`${variable} (${label}) accepts connections`))
    .catch((error) => fail(`${variable} (${label}) cannot be reached (${reasonOf(error)}). Start it, or unset it.`))
    .finally(() => socket.destroy());
}

/** By subject, in the order of the report. */
export const CHECKS: Record<string, Check> = {
  async Node() {
    const { node } = process.versions;
    return node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0
      ? ok(`${node} at ${quoteWhole(process.execPath)}`)
      : fail(`${node} is too old. Install ${OLDEST_NODE} or later.`);
  },

  async Workers(settings) {
    const warnings: string[] = [];
    const workers = createWorkers(settings, (warning) => warnings.push(warning));
    const options = { mode: 'full', links: 'inline', images: false } as const;
    const job = { bytes: Buffer.from('<p>Test</p>'), options, ...sizeLimitsOf(settings) };
    const request = { kind: 'convert', job, deadline: Date.now() + settings.transformTimeoutMs } as const;
    const reply = await inTime(settings, 'None answered', (signal) => workers.run(request, signal)).finally(
      workers.close,
    );
    if (!('result' in reply)) return fail('One started, but could not convert a test page.');
    if (warnings.length > 0) return warnings.map(note);
    return ok(`pages are converted in ${settings.transformWorkerMode === 'process' ? 'processes' : 'threads'}`);
  },

  async 'Fetch rules'(settings) {
    createPolicy(settings, {});
    loadLogins(settings.fetchHeadersFile);
    return ok('the host lists and any headers file are valid');
  },

  async 'Output folder'({ outputDir }) {
    const folder = outputFolderOf(outputDir, process.env.XDG_RUNTIME_DIR, 'pagewell');
    const advice = 'Name another folder in PAGEWELL_OUTPUT_DIR.';
    const warning = await prepareFolder(folder).catch((cause) =>
      Promise.reject(fileError('write to', folder.path, cause, advice)),
    );
    await requireWritable(folder.path, advice);
    return warning ? note(warning) : ok(`${quoteWhole(folder.path)} is writable`);
  },

  async Proxy(settings) {
    const proxyFor = createProxyChooser({ ...settings, noProxy: [] });
    const [http, https] = ['http:', 'https:'].map((scheme) => proxyFor(new URL(`${scheme}//example.invalid`)));
    if (!http && !https) return ok('none, so connections are direct');
    if (settings.noProxy.includes('*')) return note('NO_PROXY is *, so connections are direct.');
    const findings = await Promise.all([http, https].flatMap((proxy) => (proxy ? reachProxy(proxy) : [])));
    return https ? findings : [...findings, note('HTTPS_PROXY is not set, so https URLs are fetched directly.')];
  },

  /** Starts it as a render would, and opens no page in it. */
  async Browser(settings) {
    const { render, browserPath } = settings;
    if (render === 'never') return ok('not used, as PAGEWELL_RENDER is never');
    const path = findBrowser(settings);
    if (!path && browserPath) return fail(`PAGEWELL_BROWSER_PATH names ${quoteWhole(browserPath)}, not a program.`);
    if (!path)
      return (render ? fail : note)('None found. For pages that need JavaScript, install Chrome, Chromium or Edge.');
    if (!render && process.getuid?.() === 0)
      return note(`${quoteWhole(path)} is not used as root, unless PAGEWELL_RENDER=auto.`);
    const { createLauncher } = await import('../../browser/launcher.js');
    const { createCertificate } = await import('../../browser/certificate.js');
    const launcher = createLauncher(createCertificate().fingerprint);
    const version = await launcher.use(path, async (browser) => browser.version()).finally(launcher.close);
    return ok(`${quoteWhole(path)} starts, version ${version}`);
  },

  /** Has Tesseract list its languages, as it does before it reads a scan. */
  async OCR(settings) {
    const options = ocrOptionsOf(settings);
    if (!options) return ok('not used, as PAGEWELL_OCR is never');
    if (!options.program && !findTesseract(options)) {
      return note('No Tesseract found. For scanned PDFs, install it, or set PAGEWELL_TESSERACT_PATH.');
    }
    const { path } = await inTime(settings, 'Tesseract did not answer', (signal) => openTesseract(options, signal));
    return ok(`${quoteWhole(path)} reads scans in ${options.languages.join(', ')}`);
  },

  /** No failure, as someone who uses stdio may have a HOST that is meant for another program. */
  async 'HTTP mode'(settings) {
    const problem = exposureProblemOf(settings);
    return problem ? note(`--http would not start: ${problem}`) : ok('the address and authentication settings agree');
  },

  async Redis({ redisUrl }) {
    if (!redisUrl) return ok('not used, as PAGEWELL_REDIS_URL is not set');
    const { host } = new URL(redisUrl);
    const { evictsKeys } = await import('../../http/redis/connection.js');
    return evictsKeys(redisUrl).then(
      (evicts) =>
        evicts
          ? note(`${host} answers, but could drop tasks. Set its maxmemory-policy to noeviction.`)
          : ok(`${host} answers`),
      (error) => fail(`${host} cannot be used (${reasonOf(error)}). Check PAGEWELL_REDIS_URL.`),
    );
  },
};

/** Reads one public page through each site's route, and not from the page itself. */
export const checkRoutes: Check = async (settings) => {
  const backends = createBackends(settings, {});
  const { follow } = createRoutes(settings, backends);
  const call = {
    owner: LOCAL_OWNER,
    signal: new AbortController().signal,
    deadline: Date.now() + settings.fetchTimeoutMs * 2,
  };
  const findings = ROUTES.map(async ({ label, example }) => {
    const url = new URL(example);
    const { snapshot, failure } = await follow(routeOf(url) as MatchedRoute, url, variantOf({}), call);
    const { isPartial, warnings, markdown } = snapshot?.document ?? {};
    if (markdown && !isPartial) return ok(`${label} gave ${markdown.length} characters for ${example}`);
    return fail(`${label}, for ${example}: ${failure?.message ?? warnings?.[0] ?? 'It gave nothing.'}`);
  });
  return Promise.all(findings).finally(backends.close);
};

import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { PagewellError } from '../failures/errors.js';
import { createLogger } from '../failures/log.js';
import { stopSignal } from '../scheduling/stop-signal.js';
import { HTTP_SETTINGS } from '../settings/http.js';
import { type Environment, loadSettings } from '../settings/load.js';
import { READER_SETTINGS } from '../settings/reader.js';
import { SERVER_SETTINGS } from '../settings/server.js';
import { createApp } from './app.js';
import { createEngine } from './engine.js';
import { exposureProblemOf, hasAuth } from './exposure.js';
import { listen } from './listener.js';

/** Serves MCP, `POST /read` and the web page until the process is told to stop, then drains the calls in flight. */
export async function runHttp(env: Environment): Promise<void> {
  const settings = loadSettings({ ...READER_SETTINGS, ...SERVER_SETTINGS, ...HTTP_SETTINGS }, env);
  const problem = exposureProblemOf(settings);
  if (problem) throw new PagewellError('INVALID_SETTING', problem);
  const log = createLogger(settings);
  const { redisUrl } = settings;
  const shared = redisUrl
    ? await (await import('./redis/state.js')).openSharedState(redisUrl, settings, log)
    : undefined;
  const opened: ({ close(): unknown } | undefined)[] = [shared];
  try {
    const engine = createEngine(settings, shared, log);
    opened.push(engine);
    const listener = await listen(settings);
    const app = createApp(engine, listener);
    listener.server.on('request', getRequestListener(app.fetch, { overrideGlobalObjects: false }));
    listener.server.on('error', (error) => log.error('A connection could not be accepted', { error: error.message }));
    // A turn lets the streams that the app closes send their last bytes.
    opened.push(listener, { close: () => app.close().then(() => nextTurn()) });

    const stopped = stopSignal();
    if (!hasAuth(settings))
      log.warn('No authentication: any program on this machine can use the server. Set ACCESS_TOKENS.');
    const announcer = settings.logLevel === 'silent' ? log : createLogger({ ...settings, logLevel: 'info' });
    announcer.info('Pagewell is listening', { url: `${listener.url}/`, mcp: `${app.baseUrl}/mcp` });
    engine.reader.warm();

    await stopped;
    log.info('Stopping once the calls in flight have ended');
    const drained = Promise.all([listener.drain(), engine.finishTasks()]).then(() => true);
    const outOfTime = sleep(settings.shutdownTimeoutMs, false, { ref: false });
    if (!(await Promise.race([drained, outOfTime, stopSignal()]))) log.warn('Cutting off the calls still in flight');
  } finally {
    for (const part of opened.reverse()) await part?.close();
  }
}

import { PagewellError } from '../failures/errors.js';
import type { Logger } from '../failures/log.js';
import { createTaskRunner } from '../mcp/call-tool.js';
import { createTools } from '../mcp/tools/index.js';
import type { Tool } from '../mcp/tools/tool.js';
import type { Call } from '../reader/call.js';
import { createReaderService, type ReadRequest } from '../reader/service.js';
import type { HttpSettings } from '../settings/http.js';
import type { ReaderSettings } from '../settings/reader.js';
import type { ServerSettings } from '../settings/server.js';
import { createMemoryTasks } from '../tasks/memory.js';
import type { TaskRunner } from '../tasks/types.js';
import { createDocuments } from './documents.js';
import { createAdmission, createRateLimits } from './limits.js';
import { createMetrics } from './monitoring.js';
import type { SharedState } from './redis/state.js';

export type Settings = HttpSettings & ServerSettings & ReaderSettings;

/** The reader, its tools and their tasks, set up for remote callers. What is not `shared` is kept in memory. */
export function createEngine(settings: Settings, shared: SharedState | undefined, log: Logger) {
  const metrics = createMetrics();
  const admission = createAdmission(settings.maxConcurrentCalls);
  const documents = createDocuments(settings, shared);
  const reader = createReaderService(
    { ...settings, render: settings.render ?? 'never' },
    {
      store: documents.store,
      cache: shared?.cache,
      networkMode: { concealFailures: settings.allowLocalFetch !== true },
    },
  );

  /** Without the shared cache a later part is fetched anew, and only its hash can show that the page is the same. */
  async function read(request: ReadRequest, call: Call) {
    if (request.startIndex && !request.contentHash && shared?.status() === 'down') {
      const message =
        'The cache (Redis) is down, so a later part needs contentHash. Pass the one from the first reply.';
      throw new PagewellError('UNAVAILABLE', message);
    }
    return reader.read(request, call);
  }

  const admitted = <Terms extends Call, T>(name: string, call: Terms, work: (call: Terms) => Promise<T>) =>
    metrics.measure(name, () => admission.run(call, (stepAside) => work({ ...call, stepAside })));

  const tools = createTools({ ...reader, read });
  // Tasks wait in a queue of their own, so they are never turned away for load.
  const taskTools = tools.map(
    (tool): Tool => ({ ...tool, run: (args, call) => metrics.measure(tool.name, () => tool.run(args, call)) }),
  );
  const runTask: TaskRunner = (request, context) =>
    createTaskRunner(taskTools, settings, log.child({ caller: context.owner }))(request, context);
  const sharedTasks = shared?.createTasks(runTask);
  const tasks = sharedTasks ?? createMemoryTasks(settings, runTask);

  return {
    settings,
    log,
    metrics,
    admission,
    admitted,
    documents,
    tasks,
    limits: createRateLimits(settings, shared),
    reader: { ...reader, read },
    tools: tools.map(
      (tool): Tool => ({ ...tool, run: (args, call) => admitted(tool.name, call, (terms) => tool.run(args, terms)) }),
    ),
    redisStatus: () => shared?.status(),
    /** Only where their results outlive the process. */
    finishTasks: () => sharedTasks?.finishRunning(),

    /** Tasks go first, so that one cut short is handed back and not recorded as failed. */
    async close() {
      await tasks.close();
      await reader.close();
    },
  };
}

export type Engine = ReturnType<typeof createEngine>;

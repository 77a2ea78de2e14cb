import { Queue } from 'bullmq';
import type { Logger } from '../../failures/log.js';
import type { ServerSettings } from '../../settings/server.js';
import { CANCELLED, newTask, QUEUED } from '../../tasks/lifecycle.js';
import type { Task, TaskQueue, TaskRunner, WaitOptions } from '../../tasks/types.js';
import type { Connection } from './connection.js';
import { createTaskRecords } from './task-records.js';
import { QUEUE, startTaskWorker, type TaskJob } from './task-worker.js';

/** Tasks that any replica can run, and answer for. */
export function createRedisTasks(
  redis: Connection,
  settings: ServerSettings,
  run: TaskRunner,
  log: Logger,
): TaskQueue & { finishRunning(): Promise<void> } {
  const records = createTaskRecords(redis, settings);
  const worker = startTaskWorker(redis, records, run, log);
  const closing = new AbortController();
  let queue: Queue<TaskJob> | undefined;

  const enqueue = (id: string, job: TaskJob) =>
    redis.run(async (connection) => {
      queue ??= new Queue<TaskJob>(QUEUE.name, { connection, prefix: QUEUE.prefix }).on('error', () => {});
      const used = queue;
      await used.add('task', job, { jobId: id, removeOnComplete: true, removeOnFail: true }).catch((error) => {
        // A queue whose first commands failed never recovers.
        if (queue === used) queue = undefined;
        used.close().catch(() => {});
        throw error;
      });
    });

  async function wait(owner: string, id: string, { signal, onChange }: WaitOptions = {}) {
    let mayHaveChanged = Promise.resolve();
    let wake = () => {};
    const onWake = () => wake();
    const stopWatching = records.onChange(id, onWake);
    signal?.addEventListener('abort', onWake);
    try {
      for (let seen: Task | undefined; ; await mayHaveChanged) {
        // Armed before the read, so that a change during it is not missed.
        mayHaveChanged = new Promise((resolve) => {
          wake = resolve;
        });
        const task = await records.get(owner, id);
        const isNews =
          task?.status !== (seen?.status ?? 'working') || task.statusMessage !== (seen?.statusMessage ?? QUEUED);
        if (task && isNews) onChange?.(task);
        if (task?.status !== 'working' || signal?.aborted || closing.signal.aborted) return task;
        seen = task;
      }
    } finally {
      stopWatching();
      signal?.removeEventListener('abort', onWake);
    }
  }

  return {
    async start(owner, request, ttlMs) {
      const task = newTask(ttlMs);
      const { id } = task;
      await records.create(owner, task);
      await enqueue(id, { owner, ...request }).catch(async (error: unknown) => {
        await records.remove(owner, id).catch(() => {});
        throw error;
      });
      return task;
    },

    get: records.get,
    list: records.list,
    wait,

    async cancel(owner, id) {
      const record = await records.read(owner, id);
      if (record) await records.update(owner, record, CANCELLED);
      return records.get(owner, id);
    },

    // Its caller holds the result already, and the task expires anyway.
    remove: (owner, id) => records.remove(owner, id).catch(() => {}),

    finishRunning: worker.finishRunning,

    async close() {
      closing.abort();
      await worker.close();
      records.close();
    },
  };
}

import { setTimeout as sleep } from 'node:timers/promises';
import { DelayedError, type Job, WaitingError, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import type { Logger } from '../../failures/log.js';
import { createTaskScheduler } from '../../tasks/lifecycle.js';
import type { TaskRequest, TaskRunner } from '../../tasks/types.js';
import { type Connection, connectionOptionsOf, PREFIX } from './connection.js';
import { expiryOf, type TaskRecords } from './task-records.js';

export const QUEUE = { name: 'reads', prefix: `${PREFIX}:queue` };

/** A job's id is its task's. */
export interface TaskJob extends TaskRequest {
  owner: string;
}

/** The queue is first come, first served, so a replica takes more jobs than it runs, and picks fairly among them. */
const JOBS_TAKEN = 128;
/** An owner's further jobs go back, so that the jobs behind them are reached. */
const JOBS_PER_OWNER = 32;
const PUT_BACK_MS = 1000;
/** A dead replica's task moves on within the lock's life and two checks. */
const RECOVERY = { lockDuration: 10_000, lockRenewTime: 3000, stalledInterval: 2000, maxStalledCount: 3 };
/** Longer than BullMQ blocks while it waits for a job. */
const SILENCE_MS = 15_000;
const RETRY_MS = 500;
const HAND_BACK_MS = 2000;
const ABANDONED = 'The task was given up, as the replicas that ran it kept stopping. Call the tool again.';

/** Runs tasks from the shared queue on this replica. */
export function startTaskWorker(redis: Connection, records: TaskRecords, run: TaskRunner, log: Logger) {
  const closing = new AbortController();
  const scheduler = createTaskScheduler();
  const attempts = new Map<AbortController, { owner: string; ended: Promise<void> }>();

  /** Work that is under way outlasts an outage of Redis. */
  async function persistently<T>(signal: AbortSignal, command: () => Promise<T>): Promise<T | undefined> {
    while (!signal.aborted) {
      try {
        return await command();
      } catch {
        await sleep(RETRY_MS);
      }
    }
    return undefined;
  }

  async function attempt(id: string, { owner, ...request }: TaskJob, controller: AbortController) {
    const { signal } = controller;
    const stopWatching = records.onChange(id, () => {
      records.read(owner, id).then(
        (record) => record?.status !== 'working' && controller.abort(),
        () => {},
      );
    });
    let expiry: NodeJS.Timeout | undefined;
    try {
      const record = await persistently(signal, () => records.read(owner, id));
      if (record?.status !== 'working') return;
      expiry = setTimeout(() => controller.abort(), expiryOf(record) - Date.now());
      const onStatus = (statusMessage: string) => void records.update(owner, record, { statusMessage }).catch(() => {});
      const outcome = await scheduler
        .run({ group: owner, signal }, (stepAside) => run(request, { owner, signal, stepAside, onStatus }))
        // Only the wait can fail, and only by the signal.
        .catch(() => undefined);
      if (outcome) await persistently(signal, () => records.finish(owner, record, outcome));
    } finally {
      clearTimeout(expiry);
      stopWatching();
    }
  }

  async function runJob(job: Job<TaskJob>, token: string | undefined) {
    const { owner } = job.data;
    if ([...attempts.values()].filter((other) => other.owner === owner).length >= JOBS_PER_OWNER) {
      await job.moveToDelayed(Date.now() + PUT_BACK_MS, token);
      throw new DelayedError();
    }
    if (!closing.signal.aborted) {
      const controller = new AbortController();
      const ended = attempt(job.id ?? '', job.data, controller).finally(() => attempts.delete(controller));
      attempts.set(controller, { owner, ended });
      await ended;
    }
    if (!closing.signal.aborted) return;
    await job.moveToWait(token);
    throw new WaitingError();
  }

  // BullMQ needs connections whose commands wait for Redis to return.
  const connection = new Redis(redis.url, {
    ...connectionOptionsOf(redis.url),
    maxRetriesPerRequest: null,
    socketTimeout: SILENCE_MS,
  });
  connection.on('error', () => {});
  const worker = new Worker<TaskJob>(QUEUE.name, runJob, {
    connection,
    prefix: QUEUE.prefix,
    concurrency: JOBS_TAKEN,
    runRetryDelay: RETRY_MS,
    ...RECOVERY,
  });
  worker.on('error', (error) => log[redis.isUp() ? 'warn' : 'debug']('Task queue error', { error: error.message }));
  worker.on('failed', async (job, error) => {
    log.error('A task was given up', { taskId: job?.id, error: error.message });
    if (!job?.id) return;
    const { id, data } = job;
    await persistently(closing.signal, async () => {
      const record = await records.read(data.owner, id);
      if (record) await records.update(data.owner, record, { status: 'failed', statusMessage: ABANDONED });
    });
  });

  return {
    /** Starts no more tasks, and resolves when those running here have ended. */
    async finishRunning(): Promise<void> {
      await worker.pause(true);
      while (attempts.size > 0) await Promise.allSettled([...attempts.values()].map(({ ended }) => ended));
    },

    /** Hands unfinished tasks back to the queue, for another replica. */
    async close(): Promise<void> {
      closing.abort();
      const closed = worker.close(!redis.isUp());
      for (const controller of attempts.keys()) controller.abort();
      await Promise.race([closed, sleep(HAND_BACK_MS, undefined, { ref: false })]);
      connection.disconnect();
    },
  };
}

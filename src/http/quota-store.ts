export interface QuotaStoreLimits {
  maxBytes: number;
  maxBytesPerOwner: number;
}

interface Placement {
  /** In epoch milliseconds. */
  expiresAt: number;
  /** Only values that expire before this may be evicted to make room. Unset, any may. */
  evictBefore?: number;
}

/**
 * Owned JSON values, bounded in bytes. An owner over quota loses what expires first. When the whole store is full,
 * the owner who holds the most does, so that nobody can push out the values of others.
 */
export interface QuotaStore<Value> {
  /** Resolves to false if there is no room. */
  put(owner: string, id: string, value: Value, placement: Placement): Promise<boolean>;
  get(owner: string, id: string): Promise<Value | undefined>;
  list(owner: string): Promise<string[]>;
}

interface Holding {
  bytes: number;
  /** In order of expiry, provided that values are put in that order. */
  entries: Map<string, { json: Buffer; expiresAt: number }>;
}

export function createMemoryQuotaStore<Value>({ maxBytes, maxBytesPerOwner }: QuotaStoreLimits): QuotaStore<Value> {
  const holdings = new Map<string, Holding>();
  let totalBytes = 0;

  function drop(holding: Holding, id: string) {
    const bytes = holding.entries.get(id)?.json.length ?? 0;
    holding.entries.delete(id);
    holding.bytes -= bytes;
    totalBytes -= bytes;
  }

  function dropFirst(holding: Holding, before: number, except?: string): boolean {
    for (const [id, { expiresAt }] of holding.entries) {
      if (id === except) continue;
      if (expiresAt < before) drop(holding, id);
      return expiresAt < before;
    }
    return false;
  }

  function dropExpired() {
    for (const [owner, holding] of holdings) {
      while (dropFirst(holding, Date.now()));
      if (holding.entries.size === 0) holdings.delete(owner);
    }
  }

  return {
    async put(owner, id, value, { expiresAt, evictBefore = Number.POSITIVE_INFINITY }) {
      const json = Buffer.from(JSON.stringify(value));
      if (json.length > Math.min(maxBytes, maxBytesPerOwner)) return false;
      dropExpired();
      const own = holdings.get(owner) ?? { bytes: 0, entries: new Map() };
      holdings.set(owner, own);
      const growth = json.length - (own.entries.get(id)?.json.length ?? 0);
      const evictFrom = (holding: Holding) => dropFirst(holding, evictBefore, holding === own ? id : undefined);
      while (own.bytes + growth > maxBytesPerOwner) if (!evictFrom(own)) return false;
      while (totalBytes + growth > maxBytes) {
        if (![...holdings.values()].sort((a, b) => b.bytes - a.bytes).some(evictFrom)) return false;
      }
      drop(own, id);
      own.entries.set(id, { json, expiresAt });
      own.bytes += json.length;
      totalBytes += json.length;
      return true;
    },

    async get(owner, id) {
      dropExpired();
      const entry = holdings.get(owner)?.entries.get(id);
      return entry && JSON.parse(entry.json.toString());
    },

    async list(owner) {
      dropExpired();
      return [...(holdings.get(owner)?.entries.keys() ?? [])];
    },
  };
}

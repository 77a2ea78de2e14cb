/** Where a saved document can be opened: a path on this machine, or an MCP resource for a remote caller. */
export type SavedLocation = { savedPath: string } | { resourceUri: string };

export interface DocumentStore {
  /** The folder, where documents are files. */
  readonly outputDir?: string;
  /** Keeps the whole text under the slug, in place of any earlier one. Rejects with a PagewellError. */
  save(owner: string, slug: string, text: string): Promise<SavedLocation>;
}

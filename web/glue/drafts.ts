// Drafts in IndexedDB. Each has a small record for the list, and its document apart from that.

import { createStore, delMany, getMany, keys, promisifyRequest, type UseStore } from "idb-keyval";

const VERSION = 1;

interface About {
  version: number;
  id: string;
  title: string;
  saved: number;
}

interface Write {
  id: string;
  title: string;
  document: unknown;
  /** When its tab last read or wrote the draft. A later time means that another tab wrote. */
  after?: number;
}

const UNSAVED = "wavestart:unsaved:";
const seen = new Map<string, number>();
const unsaved = new Map<string, Write>();
let opened: Promise<UseStore> | undefined;

// A page that is closing cannot wait for IndexedDB, so it leaves its last write for the next page.
addEventListener("pagehide", () => {
  for (const [id, write] of unsaved) {
    const withoutBlobs = (_: string, value: unknown): unknown =>
      value instanceof Blob ? "" : value;
    localStorage.setItem(
      UNSAVED + id,
      JSON.stringify({ ...write, after: seen.get(id) }, withoutBlobs),
    );
  }
});

async function open(): Promise<UseStore> {
  const drafts = createStore("wavestart", "drafts");
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(UNSAVED))) {
    const write: Write = JSON.parse(localStorage.getItem(key) ?? "");
    await put(drafts, write, () => write.after);
    localStorage.removeItem(key);
  }
  return drafts;
}

const store = (): Promise<UseStore> => (opened ??= open());

export async function listDrafts(): Promise<About[]> {
  const names = (await keys<string>(await store())).filter((key) => key.startsWith("about:"));
  const all = await getMany<About>(names, await store());
  return all
    .filter((about): about is About => about?.version === VERSION)
    .sort((a, b) => b.saved - a.saved);
}

export async function loadDraft(id: string): Promise<unknown> {
  const [about, document] = await getMany([`about:${id}`, `document:${id}`], await store());
  if (about?.version !== VERSION) return undefined;
  seen.set(id, about.saved);
  return document;
}

export async function saveDraft(id: string, title: string, document: unknown): Promise<void> {
  const write = { id, title, document };
  unsaved.set(id, write);
  await put(await store(), write, () => seen.get(id));
  if (unsaved.get(id) === write) unsaved.delete(id);
}

/** What another tab has written since `after` becomes a draft of its own. */
function put(store: UseStore, write: Write, after: () => number | undefined): Promise<unknown> {
  const { id, title, document } = write;
  return store("readwrite", (drafts) => {
    const both = (about: About, content: unknown): void => {
      drafts.put(about, `about:${about.id}`);
      drafts.put(content, `document:${about.id}`);
    };
    const stored = drafts.get(`about:${id}`);
    stored.onsuccess = (): void => {
      const theirs: About | undefined = stored.result;
      if (theirs && theirs.saved > (after() ?? 0)) {
        const content = drafts.get(`document:${id}`);
        content.onsuccess = (): void =>
          both({ ...theirs, id: `${id}-${theirs.saved}` }, content.result);
      }
      const saved = Date.now();
      seen.set(id, saved);
      both({ version: VERSION, id, title, saved }, document);
    };
    return promisifyRequest(drafts.transaction);
  });
}

export async function deleteDraft(id: string): Promise<void> {
  await delMany([`about:${id}`, `document:${id}`], await store());
}

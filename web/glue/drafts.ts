// Drafts in IndexedDB. Each has a small record for the list, and its document apart from that.

import { createStore, delMany, getMany, keys, promisifyRequest, type UseStore } from "idb-keyval";

const VERSION = 1;

interface About {
  version: number;
  id: string;
  title: string;
  saved: number;
}

let opened: UseStore | undefined;
const store = (): UseStore => (opened ??= createStore("wavestart", "drafts"));

/** When this tab last read or wrote each draft. Any other time means that another tab wrote. */
const seen = new Map<string, number>();

export async function listDrafts(): Promise<About[]> {
  const names = (await keys<string>(store())).filter((key) => key.startsWith("about:"));
  const all = await getMany<About>(names, store());
  return all
    .filter((about): about is About => about?.version === VERSION)
    .sort((a, b) => b.saved - a.saved);
}

export async function loadDraft(id: string): Promise<unknown> {
  const [about, document] = await getMany([`about:${id}`, `document:${id}`], store());
  if (about?.version !== VERSION) return undefined;
  seen.set(id, about.saved);
  return document;
}

export async function saveDraft(id: string, title: string, document: unknown): Promise<void> {
  await store()("readwrite", (drafts) => {
    const put = (about: About, content: unknown): void => {
      drafts.put(about, `about:${about.id}`);
      drafts.put(content, `document:${about.id}`);
    };
    const stored = drafts.get(`about:${id}`);
    stored.onsuccess = (): void => {
      const theirs: About | undefined = stored.result;
      if (theirs && theirs.saved !== seen.get(id)) {
        const content = drafts.get(`document:${id}`);
        content.onsuccess = (): void =>
          put({ ...theirs, id: `${id}-${theirs.saved}` }, content.result);
      }
      const saved = Date.now();
      seen.set(id, saved);
      put({ version: VERSION, id, title, saved }, document);
    };
    return promisifyRequest(drafts.transaction);
  });
}

export async function deleteDraft(id: string): Promise<void> {
  await delMany([`about:${id}`, `document:${id}`], store());
}

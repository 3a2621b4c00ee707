// Everything that src/page/glue.rs imports.

export { deleteDraft, listDrafts, loadDraft, saveDraft } from "./drafts";
export { Editor } from "./editor";
export { askEngine, stopEngine, watchEngine } from "./engine";

export async function copyText(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch (refusal) {
    // Plain HTTP has no clipboard API, and a frame may be denied it.
    const fill = (event: ClipboardEvent): void => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    if (!copied) throw refusal;
  }
}

/** Tells the page that embeds us how tall we are, now and at every change. */
export function reportHeight(): void {
  new ResizeObserver(() => {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    parent.postMessage({ type: "wavestart:height", height }, "*");
  }).observe(document.body);
}

/** Scrolls an element's own pane until it shows. `scrollIntoView` would move a host page too. */
export function revealInPane(element: Element): void {
  const pane = element.closest(".scroll");
  if (!pane) return;
  const [inner, outer] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    pane.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}

// <wave-start>: puts its code and attributes in the playground's embed address, and shows that.

const site = new URL(".", (document.currentScript as HTMLScriptElement).src);

/** These go in the query. The rest of the attributes are the keys of a link. */
const SETTINGS = ["panes", "theme", "readonly"];
const SIDE = [
  ...["kernel", "mtriple", "mcpu", "mattr", "code-object-version", "infer-attributes"],
  ...["usage", "workgroup-size", "dynamic-lds", "defsym"],
];
const KEYS = [...SIDE, "compare", ...SIDE.map((key) => `b.${key}`), "view", "select"];

class WaveStart extends HTMLElement {
  readonly #frame = document.createElement("iframe");
  /** Shows the plain code until the playground has something better. */
  readonly #plain = document.createElement("slot");
  readonly #nearby = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.#load(),
    { rootMargin: "200px" },
  );

  constructor() {
    super();
    const block = document.createElement("div");
    block.append(this.#plain);
    this.attachShadow({ mode: "open" }).append(block);
    this.#frame.allow = "clipboard-write";
    this.#frame.style.cssText = "display: block; width: 100%; height: 0; border: 0";
  }

  connectedCallback(): void {
    this.style.display ||= "block";
    this.#nearby.observe(this);
    addEventListener("message", this.#resize);
  }

  disconnectedCallback(): void {
    this.#nearby.disconnect();
    removeEventListener("message", this.#resize);
  }

  async #load(): Promise<void> {
    this.#nearby.disconnect();
    try {
      const state = this.#pairs(KEYS);
      state.set("file", `source:${await pack(await this.#source())}`);
      state.set("v", "1");
      this.#frame.title = this.title || "Wavestart: what this kernel starts with";
      this.#frame.src = `${site}?embed&${this.#pairs(SETTINGS)}#${state}`;
      this.#plain.after(this.#frame);
    } catch (error) {
      const notice = document.createElement("p");
      notice.setAttribute("role", "alert");
      notice.textContent = `Wavestart could not load this kernel: ${error}`;
      this.#plain.after(notice);
    }
  }

  async #source(): Promise<Blob> {
    const src = this.getAttribute("src");
    // mdBook puts its buttons in the <pre>, beside the <code>.
    const code = this.querySelector("pre > code") ?? this.querySelector("pre") ?? this;
    if (src === null) return new Blob([code.textContent ?? ""]);
    const response = await fetch(src);
    if (!response.ok) throw `${src} gave status ${response.status}`;
    return response.blob();
  }

  #pairs(keys: string[]): URLSearchParams {
    const pairs = new URLSearchParams();
    for (const key of keys) {
      const value = this.getAttribute(key);
      if (value === null) continue;
      for (const one of key.endsWith("defsym") ? value.split(/\s+/) : [value])
        pairs.append(key, one);
    }
    return pairs;
  }

  readonly #resize = ({ source, data }: MessageEvent): void => {
    if (source !== this.#frame.contentWindow || data?.type !== "wavestart:height") return;
    this.#frame.style.height = `${Number(data.height)}px`;
    this.#plain.style.display = "none";
  };
}

/** As a link holds a file: zlib, in URL-safe base64. */
async function pack(file: Blob): Promise<string> {
  const packed = new Response(file.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = Array.from(new Uint8Array(await packed.arrayBuffer()), (byte) =>
    String.fromCharCode(byte),
  );
  return btoa(bytes.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

// Generated code brings its own script tag, so a page may run this many times.
if (!customElements.get("wave-start")) customElements.define("wave-start", WaveStart);

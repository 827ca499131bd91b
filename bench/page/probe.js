// Init script. Instruments browser APIs to record events that are not observable in the DOM.
window.probe = {
  /** Paint count per canvas. */
  paintCounts: new WeakMap(),
  /** Called on each paint, storage write and download. */
  onChange() {},
  /** Number of open `readwrite` transactions. */
  pendingWriteCount: 0,
  downloadCount: 0,

  recordPaint(surface) {
    this.paintCounts.set(surface, (this.paintCounts.get(surface) ?? 0) + 1);
    this.onChange();
  },
};

{
  const { probe } = window;
  const wrapMethod = (target, name, onReturn) => {
    const original = target[name];
    target[name] = function (...args) {
      const result = original.apply(this, args);
      onReturn(this, result);
      return result;
    };
  };

  wrapMethod(CanvasRenderingContext2D.prototype, "clearRect", (context) => probe.recordPaint(context.canvas));
  wrapMethod(WebAssembly, "instantiateStreaming", async (_, result) => {
    // Lazily loaded wasm chunks share the main module's memory.
    const { memory } = (await result).instance.exports;
    probe.memory ??= memory;
  });
  wrapMethod(HTMLElement.prototype, "click", (element) => {
    if (element.download) probe.downloadCount++;
    probe.onChange();
  });
  wrapMethod(IDBDatabase.prototype, "transaction", (_, transaction) => {
    if (transaction.mode !== "readwrite") return;
    const addPendingWrites = (delta) => {
      probe.pendingWriteCount += delta;
      probe.onChange();
    };
    addPendingWrites(1);
    for (const type of ["complete", "abort"]) transaction.addEventListener(type, () => addPendingWrites(-1));
  });
}

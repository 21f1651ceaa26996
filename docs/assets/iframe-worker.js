// Browsers start no Worker from a file, so there the search runs in a hidden frame.
// The theme fetches such a stand-in from the network unless it finds one of this name.
if (location.protocol === "file:") {
  window.Worker = class extends EventTarget {
    constructor(url) {
      super();
      const frame = Object.assign(document.createElement("iframe"), { hidden: true });
      this.inner = document.body.appendChild(frame).contentWindow;
      this.inner.postMessage = (data) => this.dispatchEvent(new MessageEvent("message", { data }));
      this.loaded = new Promise((onload) => {
        this.inner.document.head.append(Object.assign(document.createElement("script"), { src: url, onload }));
      });
    }

    postMessage(data) {
      this.loaded.then(() => this.inner.dispatchEvent(new MessageEvent("message", { data })));
    }
  };
}

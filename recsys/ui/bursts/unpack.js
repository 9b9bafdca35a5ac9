// Asks the server for bursts, and hands Streamlit the messages of each within one task.
window.WebSocket = class extends WebSocket {
  constructor(address, protocols) {
    const asking = new URL(address, location);
    asking.searchParams.set("bursts", "1");
    super(asking, protocols);
    this.addEventListener("message", (event) => {
      const { data } = event;
      if (!data.byteLength || new DataView(data).getUint8(0) !== 0) return;
      event.stopImmediatePropagation();
      for (let at = 1; at < data.byteLength; ) {
        const end = at + 4 + new DataView(data).getUint32(at);
        this.dispatchEvent(new MessageEvent("message", { data: data.slice(at + 4, end) }));
        at = end;
      }
    });
  }
};

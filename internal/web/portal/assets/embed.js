// Puts the widget where this script stands. A frame keeps the two pages' styles apart.
(() => {
  const script = document.currentScript;
  const frame = document.createElement("iframe");
  frame.src = script.src.replace(/embed\.js(?=\?|$)/, "embed");
  frame.title = new URL(script.src).host;
  frame.style.cssText = "display:block;width:100%;height:12em;border:0";
  addEventListener("message", ({ source, data }) => {
    if (source === frame.contentWindow && data.sheafHeight) {
      frame.style.height = `${Number(data.sheafHeight)}px`;
      frame.title = data.title;
    }
  });
  script.after(frame);
})();

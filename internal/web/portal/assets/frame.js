// Tells embed.js how tall the widget is.
new ResizeObserver(() => {
  const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
  parent.postMessage({ sheafHeight: height, title: document.title }, "*");
}).observe(document.documentElement);

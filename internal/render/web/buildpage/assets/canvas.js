import { el } from "../../page/assets/dom.js";

/** @typedef {(pen: CanvasRenderingContext2D, width: number, colour: (name: string) => string) => void} Paint */

/**
 * A picture with more marks than a document could hold. Its style sets its size, and it
 * is painted anew when that or the colour scheme changes.
 * @param {string} description what it shows, for those who cannot see it
 * @param {Paint} paint
 */
export function painting(description, paint) {
  const canvas = el("canvas", { role: "img", "aria-label": description });
  const repaint = () => {
    const { clientWidth, clientHeight } = canvas;
    const pen = canvas.getContext("2d");
    if (!pen || clientWidth === 0) return;
    canvas.width = Math.round(clientWidth * devicePixelRatio);
    canvas.height = Math.round(clientHeight * devicePixelRatio);
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas);
    paint(pen, clientWidth, (name) => style.getPropertyValue(`--${name}`));
  };
  const dark = matchMedia("screen and (prefers-color-scheme: dark)");
  dark.addEventListener("change", repaint);
  new ResizeObserver(() => {
    if (canvas.isConnected) repaint();
    else dark.removeEventListener("change", repaint);
  }).observe(canvas);
  return { canvas, repaint };
}

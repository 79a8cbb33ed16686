/** A sketch as one word of a link, in the format of teaching/playground/key.py. It needs no server. */

const SETTINGS = ["shape", "n_labels", "n_useless", "mu1", "mu2", "lambda1", "lambda2", "n_neighbors", "rival", "knob"];

/** @param {import("./sketch.js").Sketch} sketch */
export async function writeKey(sketch) {
  const settings = JSON.stringify(SETTINGS.map((name) => Reflect.get(sketch, name)));
  const columns = [0, 1, 2, 3].flatMap((field) =>
    [8, 0].map((shift) => Uint8Array.from(sketch.points, (point) => point[field] >> shift)),
  );
  const stream = new Blob([`${settings}\n`, ...columns]).stream().pipeThrough(new CompressionStream("deflate"));
  const packed = btoa(String.fromCharCode(...new Uint8Array(await new Response(stream).arrayBuffer())));
  return `1.${packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

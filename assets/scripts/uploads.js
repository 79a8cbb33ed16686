/**
 * A browser sends a file's quotes and line ends as %22, %0D and %0A, yet leaves a % as it is, and the server takes a
 * backslash for an escape. So the whole name is percent-encoded here, and `ui.elements.uploaded` decodes it.
 */

const append = FormData.prototype.append;

FormData.prototype.append = function (/** @type {unknown[]} */ ...entry) {
  const isFile = entry[1] instanceof File;
  const encoded = entry.map((part) => (isFile && typeof part === "string" ? encodeURIComponent(part) : part));
  Reflect.apply(append, this, encoded);
};

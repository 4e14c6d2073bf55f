// Each node imports this first. An old Node.js would otherwise fail on some library, with an error that names no cause.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);

// SQLite's text index, FTS5, is missing from the earlier ones.
if (major < 24 && !(major === 22 && minor >= 16)) {
  const error = new Error(
    `node-red-contrib-dispatch needs Node.js 22.16 or a later 22, or 24 or later, and this is ${process.versions.node}.`,
  );
  // Node-RED would add a line number from the stack.
  throw Object.assign(error, { stack: undefined });
}

export {};

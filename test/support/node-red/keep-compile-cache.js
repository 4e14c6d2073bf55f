// Preloaded into Node-RED. Node.js writes its compile cache at an orderly exit, and most tests end theirs with a kill.
const { flushCompileCache } = require('node:module');

setInterval(flushCompileCache, 1000).unref();

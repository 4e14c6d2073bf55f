// Options for a Node-RED that a program confines.
const { spawnSync } = require('node:child_process');
const path = require('node:path');
const { leaveOut } = require('../../support/needs');

/** Leaves the test out where that cannot be done, except in CI. */
function through(context, program, ...args) {
  if (spawnSync(program, [...args, 'true']).status !== 0) leaveOut(context, `this test needs a working ${program}`);
  return { node: program, nodeArgs: [...args, process.execPath] };
}

/** The store is in `folder`, on a disk of so many MiB. That exists for this one process, and ends with it. */
function onSmallDisk(context, folder, size, filledFrom) {
  const fill = filledFrom ? `cp -r ${filledFrom}/. ${folder}` : 'true';
  const mount = `mount -t tmpfs -o size=${size}m tmpfs ${folder} && ${fill} && exec "$@"`;
  return {
    ...through(context, 'unshare', '--map-root-user', '--mount', 'sh', '-c', mount, 'sh'),
    env: { DISPATCH_DATABASE: path.join(folder, 'dispatch.sqlite') },
  };
}

module.exports = { onSmallDisk, through };

// The store's files. To close a descriptor of one that SQLite has open would drop its locks. Only the log has none.
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { problem, ProblemError } from '../../model/problems/problem';
import { resultCode } from './causes';

const filesOf = (location: string): string[] => [location, `${location}-wal`, `${location}-shm`];
export const inodeOf = (file: string): bigint | undefined =>
  statSync(file, { bigint: true, throwIfNoEntry: false })?.ino;

/** Records are business data, so a new file is for its owner alone. SQLite gives its side files the same mode. */
function createPrivately(file: string): void {
  mkdirSync(dirname(file), { recursive: true });
  try {
    closeSync(openSync(file, 'wx', 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}

/** Makes sure of a file that can be written, and returns its real path, beside which SQLite keeps its side files. */
export function prepareFile(location: string): string {
  createPrivately(location);
  const real = realpathSync(location);
  // SQLite would open it for reading, and leave side files that stay read-only after the cause is gone.
  for (const path of [dirname(real), real]) accessSync(path, constants.W_OK);
  return real;
}

/**
 * Keeps a second Node-RED away from the file. The lock is on a file of its own, so that readers and backups stay
 * possible, and the system frees it however this process ends.
 */
export function lockOutOthers(location: string): DatabaseSync {
  const lock = new DatabaseSync(`${location}.lock`);
  try {
    lock.exec('pragma journal_mode = memory; begin exclusive');
    return lock;
  } catch (error) {
    lock.close();
    throw resultCode(error) === 5 ? new ProblemError(problem('system', 'store-in-use', { location })) : error;
  }
}

/** By device and inode. A thread's descriptors are closed when it ends. */
const descriptors = new Map<string, number>();

/** A descriptor of the file that SQLite has opened at `location`. It stays open until that file is deleted. */
export function descriptorOf(location: string, inode: bigint | undefined): number {
  for (const [file, descriptor] of descriptors) {
    if (fstatSync(descriptor).nlink === 0 && descriptors.delete(file)) closeSync(descriptor);
  }
  const { dev, ino } = statSync(location, { bigint: true });
  const descriptor = descriptors.get(`${dev} ${ino}`) ?? openSync(location, 'r+');
  const opened = fstatSync(descriptor, { bigint: true });
  descriptors.set(`${opened.dev} ${opened.ino}`, descriptor);
  if (opened.ino !== inode) throw new Error('Another file has taken its place');
  return descriptor;
}

/** Differs once the file or its log has been written or exchanged. */
export function fileStateOf(location: string): string {
  const states = [location, `${location}-wal`].map((file) => statSync(file, { throwIfNoEntry: false }));
  return states.map((found) => (found?.size ? `${found.ino} ${found.size} ${found.mtimeMs}` : '')).join();
}

function copyThrough(file: DatabaseSync, copy: string): void {
  rmSync(copy, { force: true });
  createPrivately(copy);
  try {
    file.prepare('vacuum into ?').run(copy);
  } catch (error) {
    rmSync(copy, { force: true });
    throw error;
  }
}

/**
 * SQLite goes on writing to a file that has been deleted, and all is lost when it closes. The returned
 * function finds that out, saves the content through the open connection, and throws, so that the store is opened anew.
 */
export function watchFiles(location: string, file: DatabaseSync): () => void {
  const files = filesOf(location);
  const inodes = files.map(inodeOf);
  const inPlace = (path: string, index: number): boolean => inodeOf(path) === inodes[index];
  return () => {
    if (files.every(inPlace)) return;
    const kept = `${location}.rescued-${Date.now()}`;
    try {
      copyThrough(file, kept);
    } catch (error) {
      const { problem: cause } = ProblemError.from(error, 'store-away');
      throw new ProblemError(problem('system', 'store-only-open', { location }, [cause]));
    }
    const replaced = existsSync(location) && !inPlace(location, 0);
    // Applied to another file, the old log would ruin it.
    for (const [index, path] of files.entries()) if (index > 0 && inPlace(path, index)) rmSync(path);
    if (!replaced) renameSync(kept, location);
    throw new ProblemError(problem('system', replaced ? 'store-replaced' : 'store-deleted', { location, kept }));
  };
}

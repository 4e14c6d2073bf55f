import { brotliDecompressSync, unzipSync } from 'node:zlib';
import { excerpt, problem, ProblemError, type Problem } from '../model/problems/problem';
import { tooLarge } from './limits';

const INFLATERS = new Map([
  ['gzip', unzipSync],
  ['x-gzip', unzipSync],
  ['deflate', unzipSync],
  ['br', brotliDecompressSync],
]);
/** Some senders put their character set in this header. */
const NOT_COMPRESSED = /^(?:identity|utf-?8|)$/;
const MOST_CODINGS = 2;

/** `header` is a Content-Encoding. Throws if that is not known, or the result would pass the limit. */
export function unpack(bytes: Buffer, header: string, limit: number): { payload: Buffer; readProblem?: Problem } {
  const codings = header.split(',').map((coding) => coding.trim().toLowerCase());
  const applied = codings.filter((coding) => !NOT_COMPRESSED.test(coding));
  const inflaters = applied.flatMap((coding) => INFLATERS.get(coding) ?? []);
  const params = { encoding: excerpt(header, 40) };
  if (inflaters.length < applied.length || applied.length > MOST_CODINGS) {
    throw new ProblemError(problem('data', 'unknown-compression', params));
  }
  try {
    return { payload: inflaters.reduceRight((packed, inflate) => inflate(packed, { maxOutputLength: limit }), bytes) };
  } catch (error) {
    if ((error as { code?: string }).code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(limit);
    return { payload: bytes, readProblem: problem('data', 'broken-compression', params) };
  }
}

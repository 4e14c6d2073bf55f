// A sheet on its way to and from the designer's disk.
import { download } from '../../../../lib/ui/client/download';

/** What `POST rules/import` takes. */
export type SheetSource = { text: string } | { base64: string; charset?: string };

export function saveSheet(name: string, csv: string): void {
  download(`${name}.csv`, new Blob([csv], { type: 'text/csv;charset=utf-8' }));
}

function isUnicode(bytes: Uint8Array): boolean {
  if (['255,254', '254,255'].includes(bytes.subarray(0, 2).join())) return true;
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/** Excel's plain "CSV" is Windows-1252 in Western Europe and the Americas. */
export async function readSheet(file: File): Promise<SheetSource> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return isUnicode(bytes) ? { base64 } : { base64, charset: 'windows-1252' };
}

// How a worker takes in a file of the user's.

/** A file that can be used. The copy is kept, since the file itself may be edited. */
export interface Inspected {
  /** Its SHA-256, in hexadecimal. */
  hash: string;
  copy: Blob;
}

/** Reads a file unless `checkSize` throws, which it does before any memory is taken. */
export async function bytesOf(
  file: Blob,
  checkSize: (bytes: number) => void,
): Promise<Uint8Array<ArrayBuffer>> {
  checkSize(file.size);
  return new Uint8Array(await file.arrayBuffer());
}

// What JavaScript callers pass is not checked by any compiler, so it is checked here.

/** A file's contents. */
export type Contents = string | Uint8Array | ArrayBuffer | Blob;

/** An object of named values, less those that are undefined. */
export function checked<Given extends object>(what: string, given: Given): Given {
  if (kindOf(given) !== "Object") {
    throw new TypeError(`the ${what} must be an object of named values, not ${kindOf(given)}`);
  }
  const named = Object.entries(given).filter(([, value]) => value !== undefined);
  return Object.fromEntries(named) as Given;
}

export async function bytesOf(what: string, contents: Contents): Promise<Uint8Array> {
  if (!["String", "Uint8Array", "ArrayBuffer", "Blob", "File"].includes(kindOf(contents))) {
    throw new TypeError(
      `the ${what} must be a file's contents as a string, a Uint8Array, an ArrayBuffer or a Blob, ` +
        `not ${kindOf(contents)}`,
    );
  }
  if (typeof contents === "string") return new TextEncoder().encode(contents);
  if (ArrayBuffer.isView(contents)) return contents;
  return new Uint8Array("arrayBuffer" in contents ? await contents.arrayBuffer() : contents);
}

/** Unlike `instanceof`, it holds for values from another frame or context. */
function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

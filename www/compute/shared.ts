/** Shares one call of `get` among all who ask. After a failure, the next to ask tries again. */
export function shared<T>(get: () => Promise<T>): () => Promise<T> {
  let promise: Promise<T> | undefined;
  return () => {
    promise ??= get().catch((error: unknown) => {
      promise = undefined;
      throw error;
    });
    return promise;
  };
}

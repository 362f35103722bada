import { compareSubjects, groupSubjects, measureSubject } from "../../pkg/later";
import { beginWork } from "../compute/serve";

export const group = {
  subjects: groupSubjects,
  compare: compareSubjects,

  /** `files` are those at the `places` in the link. Simulated data have none. */
  async measure(link: string, places: number[], files: (Blob | undefined)[]): Promise<Uint8Array> {
    const control = beginWork();
    const contents = await Promise.all(files.map((file) => (file ?? new Blob()).bytes()));
    return measureSubject(link, Uint32Array.from(places), contents, control);
  },
};

import { type Survey, surveyColumns } from "../../pkg/later";
import { beginWork } from "../compute/serve";

export const survey = {
  async columns(link: string, file: Blob): Promise<Survey> {
    const control = beginWork();
    return surveyColumns(link, new Uint8Array(await file.arrayBuffer()), control);
  },
};

import type { JSX } from "preact";
import { quoted } from "../compute/errors";
import type { Input } from "../session/input";
import type { Session } from "../session/session";
import { CopyButton } from "./CopyButton";

/** What to add to `phiscope run LINK`, and a sentence on what that command does. */
export interface Command {
  flags: string;
  about: string;
}

export interface CommandLineProps {
  session: Session;
  caveat?: string;
  others?: Command[];
}

/** The command for what is on screen, and then any that go further. */
export function CommandLine({ session, caveat = "", others = [] }: CommandLineProps): JSX.Element {
  const found = session.inputs.map(toFind);
  const [flags = "", about] = (["flags", "about"] as const).map((part) =>
    found.map((one) => one[part]).join(" "),
  );
  const same = { flags, about: `This command runs what is on screen. ${about} ${caveat}` };
  return (
    <div class="card command">
      {[same, ...others].map(({ flags, about }) => {
        // A link is percent-encoded, so it has no quote to end this one.
        const command = `phiscope run "${session.settings.link.value}" ${flags}`.trim();
        return (
          <div key={about}>
            <p class="help">{about}</p>
            <code>{command}</code>
            <CopyButton label="Copy command" text={command} />
          </div>
        );
      })}
    </div>
  );
}

/** What the command line needs in order to find the same input. */
function toFind(input: Input): Command {
  const { noun, setting } = input.kind;
  const paths = input.builtIn.value?.paths;
  if (!paths) {
    const name = quoted(input.name.value);
    return {
      flags: "",
      about: `Run it in a folder that has your ${noun} as a file named ${name}.`,
    };
  }
  if (paths.length !== 1) return { flags: "", about: "" };
  return {
    flags: `--${setting} ${paths[0]?.split("/").at(-1)}`,
    about: `Save the ${noun} first, with the link under its menu, and run it in that folder.`,
  };
}

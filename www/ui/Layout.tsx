import type { ComponentChildren, JSX } from "preact";
import { quoted } from "../compute/errors";
import type { Session } from "../session/session";
import type { Message } from "../settings/state";
import type { Command } from "./CommandLine";
import { chooseFile, FileIntake } from "./files";
import { Glance, type Glanced } from "./Glance";
import { Guide } from "./Guide";
import { Messages } from "./Messages";
import { Status } from "./Status";
import { Toolbar } from "./Toolbar";

interface Props {
  session: Session;
  /** What stands over the title. */
  above?: ComponentChildren;
  title: string;
  /** A sentence or two on what the view shows and what to try. */
  lead: ComponentChildren;
  guide: JSX.Element[];
  controls: ComponentChildren;
  /** What to know of the command for what is on screen, and any others that are worth offering. */
  commands?: { caveat?: string; others?: Command[] };
  glanced?: Glanced[];
  /** Takes several files that are dropped or chosen at once. */
  openAll?: (files: File[]) => unknown;
  children: ComponentChildren;
}

/** A view: controls on one side, and on the other its tools, its messages and its results. */
export function Layout({ session, commands, glanced, openAll, ...parts }: Props): JSX.Element {
  const { input } = session;
  return (
    <div class="view">
      <div class="intro">
        {parts.above}
        <h1>{parts.title}</h1>
        <p>{parts.lead}</p>
        <Guide steps={parts.guide} />
      </div>
      {parts.controls}
      <div class="output">
        <div class="tools">
          <Toolbar session={session} {...commands} />
          <Status session={session} />
          {glanced && <Glance session={session} figures={glanced} />}
          {(input || openAll) && (
            <FileIntake
              open={input && ((file) => (session.missing[0] ?? input).open(file.name, file))}
              openAll={openAll}
            />
          )}
        </div>
        <SessionMessages session={session} />
        <div class="results" data-old={session.isOld.value || undefined}>
          {parts.children}
        </div>
      </div>
    </div>
  );
}

function SessionMessages({
  session: { settings, missing, work },
}: {
  session: Session;
}): JSX.Element {
  const [problems, failure] = [settings.problems.value, work.failure.value];
  const messages: Message[] = [...problems];
  const [input] = missing;
  if (input) {
    const text = input.kind.request(quoted(input.name.value));
    messages.push({ text, action: { label: "Open that file…", run: () => chooseFile() } });
  }
  if (failure) {
    messages.push({ text: failure, action: { label: "Try again", run: () => work.resume() } });
  }
  const dismiss = problems.length > 0 ? () => settings.refuse([]) : undefined;
  return <Messages messages={messages} dismiss={dismiss} />;
}

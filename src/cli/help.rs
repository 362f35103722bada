//! The list of commands in `--help`, under headings that put the main jobs first.

use clap::Command;

/// A command that is not named here stands under the last heading.
const HEADINGS: [(&str, &[&str]); 5] = [
    ("Measure your own recordings and networks", &["phi", "group", "atoms", "iit"]),
    ("Explore reservoirs and agents", &["reservoir", "forecast", "agent", "adapt"]),
    ("Run studies", &["run", "sweep", "reproduce", "calibrate", "proxies"]),
    (
        "Compare language models",
        &["scoreboard", "ngram", "transformer", "score", "continue", "export", "text8"],
    ),
    ("Other commands", &[]),
];

/// The parser has only one heading for all its commands, so it is asked to list each group apart.
pub(super) fn grouped(parser: Command) -> Command {
    let is_named = |name: &&str| HEADINGS.iter().any(|(_, names)| names.contains(name));
    let others = Vec::from_iter(
        parser.get_subcommands().map(Command::get_name).filter(|name| !is_named(name)),
    );
    let (style, mut groups) = (parser.get_styles().get_header(), String::new());
    for (heading, names) in HEADINGS {
        let entry = |name: &&str| {
            let about = parser.find_subcommand(name).expect("it is a command").get_about();
            Command::new(format!("{name:<11}")).about(about.cloned().unwrap_or_default())
        };
        let entries = if names.is_empty() { &others } else { names }.iter().map(entry);
        let list = Command::new("").help_template("{subcommands}").disable_help_subcommand(true);
        groups += &format!(
            "{style}{heading}:{style:#}\n{}\n",
            list.subcommands(entries).render_help().ansi()
        );
    }
    groups += &format!("{style}Options:{style:#}\n");
    parser.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{groups}{{options}}"))
}

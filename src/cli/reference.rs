//! `docs/settings.md`, made from the settings tables. A test keeps the file in step with them.

use crate::experiment::{Description, registry};

/// Every experiment's settings and presets, as Markdown.
pub fn settings_reference() -> String {
    let mut lines = vec![
        "# Settings\n".to_owned(),
        "A setting has one name as a flag (`--units 512`), in a link (`units=512`) and in a file \
         (`units = 512`). The page allows at most 4,096 units.\n"
            .into(),
        "This page is made from the experiments' settings tables by `cargo xtask docs`.".into(),
    ];
    for command in registry::<Description>() {
        lines.push(format!("\n## {}\n\n{}.\n", command.name, command.about));
        lines.push("| setting | default | allowed | meaning |\n| --- | --- | --- | --- |".into());
        lines.extend(command.rows.iter().map(|row| {
            let help = row.help.replace('|', "\\|");
            format!("| `{}` | {} | {} | {help} |", row.name, row.default, row.allowed())
        }));
        lines.push("\n| preset | what it is | sets |\n| --- | --- | --- |".into());
        lines.extend(command.presets.iter().map(|preset| {
            format!(
                "| `{}` | {} | `{}` |",
                preset.name,
                preset.label,
                preset.changes.replace('&', " ")
            )
        }));
    }
    lines.join("\n") + "\n"
}

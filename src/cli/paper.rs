//! The preset `paper` promises the papers' amounts of text. They are not quietly cut to fit.

use crate::{Control, Error, Result, io::Sources, settings::Link, wording::grouped};

/// Refuses a text that is too short for the link, if `presets` ask for the papers' run.
pub fn check_budget(
    presets: &[&str],
    link: &Link,
    sources: &dyn Sources,
    control: &dyn Control,
) -> Result<()> {
    let Some(name) = link.get("corpus").filter(|_| presets.contains(&"paper")) else {
        return Ok(());
    };
    let count = |setting| link.get(setting)?.parse().ok();
    let needed =
        ["train-chars", "valid-chars", "test-chars"].map(|setting| count(setting).unwrap_or(0));
    let found = sources.corpus(name, control)?.summary(needed);
    let found = [found.train_chars, found.valid_chars, found.test_chars];
    if found == needed {
        return Ok(());
    }
    let [found, needed] = [found, needed].map(|counts| counts.map(grouped).join(" / "));
    Err(Error::Input(format!(
        "preset paper needs {needed} training / validation / test characters, and {name} has {found}"
    )))
}

//! Reads what `phiscope run` is given: a link, a TOML settings file or a JSON result.

use std::path::Path;

use serde_json::{Map, Value};

use super::files;
use crate::{
    Error, Result,
    settings::{Link, text_of},
};

const MAX_BYTES: u64 = 100_000_000;

pub fn read(source: &str) -> Result<Link> {
    let path = Path::new(source);
    let link = if !path.exists() && source.contains(['#', '?']) {
        Link::parse(source)
    } else {
        from_file(path).map_err(|why| Error::Input(format!("{path:?} cannot be run: {why}")))?
    };
    link.check_version()?;
    Ok(link)
}

fn from_file(path: &Path) -> Result<Link, Box<dyn std::error::Error>> {
    if !path.exists() {
        return Err("there is no such file, and a link would have a part like #reservoir?…".into());
    }
    let text = files::read_text(path, MAX_BYTES)?;
    let mut fields: Map<String, Value> = if text.trim_start().starts_with('{') {
        serde_json::from_str(&text)?
    } else {
        toml::from_str(&text)?
    };

    let command =
        fields.shift_remove("command").ok_or("it needs a line like command = \"reservoir\"")?;
    let version = fields.shift_remove("format").as_ref().map(text_of);
    // A result keeps its settings in a table. A settings file may, or may list them at the top.
    let settings = match fields.shift_remove("settings") {
        Some(Value::Object(settings)) if fields.contains_key("metrics") => settings,
        Some(Value::Object(settings)) => fields.into_iter().chain(settings).collect(),
        Some(_) => return Err("its settings are not a table".into()),
        None => fields,
    };
    let pairs = settings.iter().map(|(name, value)| (name.clone(), text_of(value))).collect();
    Ok(Link { command: text_of(&command), version, pairs })
}

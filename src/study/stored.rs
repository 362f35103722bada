//! A result that a user has kept: a sweep's, or one run's.

use serde::Deserialize;
use serde_json::Value;

use super::{Study, html};
use crate::{Error, Result, experiment::Report, settings::FORMAT};

/// A JSON result of either kind, from any release.
#[derive(Debug, Clone)]
pub enum Stored {
    /// A sweep's result.json.
    Study(Box<Study>),
    /// The result of one run.
    Run(Box<Report>),
}

impl Stored {
    /// Reads a file's contents.
    pub fn parse(json: &[u8]) -> Result<Self> {
        let json: Value = serde_json::from_slice(json).unwrap_or_default();
        let is_study = json.get("claims").is_some();
        let refuse = |why: String| Err(Error::Input(why));
        match json["format"].as_u64().filter(|_| is_study || json.get("metrics").is_some()) {
            None => {
                return refuse(
                    "it is not a sweep's result.json, nor the JSON result of one run".into(),
                );
            }
            Some(format) if !(1..=u64::from(FORMAT)).contains(&format) => {
                return refuse(format!(
                    "its format is version {format}, and this phiscope reads up to {FORMAT}"
                ));
            }
            Some(_) => {}
        }
        let stored = match is_study {
            true => Study::deserialize(json)
                .map(|study| Self::Study(study.into()))
                .map_err(|error| Error::Input(error.to_string())),
            false => Report::from_json(json).map(|report| Self::Run(report.into())),
        };
        stored.map_err(|error| error.within("it is damaged: "))
    }

    /// As a part of the page, with all of its text escaped.
    pub fn to_html(&self) -> String {
        match self {
            Self::Study(study) => html::in_page(study),
            Self::Run(report) => html::run(report),
        }
        .into_string()
    }
}

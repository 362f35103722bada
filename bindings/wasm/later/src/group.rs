//! A group of recordings. Its subjects may be measured by several workers, and compared by one.

use js_sys::Uint8Array;
use phiscope::{
    Unattended,
    experiment::{
        Context, Report, complete,
        data::group::{Cohort, Group, Member, Subject},
    },
    io::InMemory,
    settings::GroupSettings,
};
use phiscope_wasm_common::{
    JsControl, NoHost, Paced, Result, from_bytes, from_link, to_bytes, to_js,
};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
struct GroupMeasurement {
    report: Report,
    /// A row for each file and condition.
    csv: Option<String>,
}

/// For each subject, the places of its files among the link's.
#[wasm_bindgen(js_name = groupSubjects, unchecked_return_type = "number[][]")]
pub fn group_subjects(link: &str) -> Result<JsValue> {
    let subjects = Subject::all(&from_link(link)?);
    Ok(to_js(&Vec::from_iter(subjects.into_iter().map(|subject| subject.files))))
}

/// `contents` are those of the files at these `places`. Simulated data have none.
#[wasm_bindgen(js_name = measureSubject)]
pub async fn measure_subject(
    link: String,
    places: Vec<usize>,
    contents: Vec<Uint8Array>,
    control: JsControl,
) -> Result<Vec<u8>> {
    let (settings, subject) = (from_link::<GroupSettings>(&link)?, Subject { files: places });
    let fetched = {
        let (files, contents) =
            (settings.files(), Vec::from_iter(contents.iter().map(Uint8Array::to_vec)));
        let named =
            subject.files.iter().zip(&contents).map(|(&place, own)| (files[place].0, &own[..]));
        subject.fetch(&settings, &InMemory(&Vec::from_iter(named)))
    };
    Ok(to_bytes(&Member::new(&settings, &subject, fetched, &Paced::new(&control)).await?))
}

/// `members` are what `measureSubject` gave, in the subjects' order.
#[wasm_bindgen(js_name = compareSubjects, unchecked_return_type = "GroupMeasurement")]
pub async fn compare_subjects(link: String, members: Vec<Uint8Array>) -> Result<JsValue> {
    let settings = from_link(&link)?;
    let cohort =
        Cohort::new(&settings, members.iter().map(|own| from_bytes(&own.to_vec())).collect());
    let completed =
        complete::<Group>(&settings, &cohort, Context::new(&Unattended, &NoHost)).await?;
    Ok(to_js(&GroupMeasurement { csv: completed.table_csv(), report: completed.report }))
}

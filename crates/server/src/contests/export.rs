//! A contest's exports, each as one file to download.

use std::io::{self, Cursor, Write};

use serde::Deserialize;
use tiltyard_contest::{Contest, Error, Export, Part, invitations_csv};
use tiltyard_store::Store;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Contests;
use crate::error::ApiResult;
use crate::packed::Packed;

#[derive(Clone, Copy, Deserialize)]
pub(crate) enum File {
    #[serde(rename = "results.csv")]
    Results,
    #[serde(rename = "invitations.csv")]
    Invitations,
    #[serde(rename = "sources.zip")]
    Sources,
    #[serde(rename = "site.zip")]
    Site,
}

impl File {
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Results | Self::Invitations => "text/csv; charset=utf-8",
            Self::Sources | Self::Site => "application/zip",
        }
    }

    fn make(self, contest: &Contest, store: &Store, origin: &str) -> Result<Vec<u8>, Error> {
        let export = || Export::new(contest, store, Export::USUAL_REPLAYS);
        match self {
            Self::Results => export()?.results(),
            Self::Invitations => Ok(invitations_csv(&contest.invitations(store, origin)?)),
            Self::Sources => zipped(&export()?, Part::Sources),
            Self::Site => zipped(&export()?, Part::Site),
        }
    }
}

impl Contests {
    pub async fn export(&self, id: &str, file: File) -> ApiResult<Packed> {
        let (origin, shelf) = (self.origin.clone(), self.archive.shelf.clone());
        self.report(id, move |contest, store| {
            let bytes = file.make(&contest, store, &origin)?;
            shelf.pack(|out| out.write_all(&bytes))
        })
        .await
    }
}

fn zipped(export: &Export, part: Part) -> Result<Vec<u8>, Error> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    export.write(part, &mut |path, body| {
        zip.start_file(path, SimpleFileOptions::default())?;
        zip.write_all(body)
    })?;
    Ok(zip.finish().map_err(io::Error::from)?.into_inner())
}

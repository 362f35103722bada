//! Downloads text8 once, checks it, and keeps it in the user's cache.

use std::{
    env, fs,
    io::{Cursor, Read},
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    download::{Failure, fetch},
    write,
};
use crate::{
    Control, Error, Result,
    io::corpus::{Corpus, TEXT8_SHA256},
};

const URL: &str = "http://mattmahoney.net/dc/text8.zip";
const ARCHIVE_BYTES: u64 = 31_344_016;
const TEXT_BYTES: u64 = 100_000_000;
/// How long a server may be silent.
const PATIENCE: Duration = Duration::from_secs(15);

pub(crate) fn cache_folder() -> Result<PathBuf> {
    let folder = env::var_os("PHISCOPE_CACHE").map(PathBuf::from);
    let folder = folder.or_else(|| Some(dirs::cache_dir()?.join("phiscope")));
    folder.ok_or(Error::Failed("there is no cache folder: set PHISCOPE_CACHE".into()))
}

/// Where it is kept.
pub(crate) fn file() -> Result<PathBuf> {
    Ok(cache_folder()?.join(Corpus::TEXT8))
}

pub(crate) fn load(control: &dyn Control) -> Result<Corpus> {
    let url = env::var("PHISCOPE_TEXT8_URL").unwrap_or(URL.into());
    cached_or_downloaded(&file()?, &url, TEXT8_SHA256, control)
}

fn cached_or_downloaded(
    file: &Path,
    url: &str,
    hash: &str,
    control: &dyn Control,
) -> Result<Corpus> {
    let genuine = |bytes: &[u8]| {
        Corpus::from_text(Corpus::TEXT8, bytes).ok().filter(|text| text.hash() == hash)
    };
    if let Some(corpus) = fs::read(file).ok().and_then(|bytes| genuine(&bytes)) {
        return Ok(corpus);
    }
    let fail = |why: &dyn std::fmt::Display| {
        Error::Failed(format!(
            "text8 could not be downloaded from {url}: {why}. If you have a copy, unzip it and pass \
             it with --corpus FILE"
        ))
    };
    let bytes =
        download(url, control).map_err(|error| control.check().err().unwrap_or(fail(&error)))?;
    let corpus = genuine(&bytes).ok_or_else(|| fail(&"what came has the wrong hash"))?;
    // If the folder cannot be made, the write says so.
    drop(file.parent().map(fs::create_dir_all));
    write::clear_leftovers(write::folder_of(file));
    write::bytes(file, &bytes)?;
    Ok(corpus)
}

fn download(url: &str, control: &dyn Control) -> Result<Vec<u8>, Failure> {
    let archive = fetch(url, 2 * ARCHIVE_BYTES, PATIENCE, |bytes| {
        control.progress("downloading text8", bytes as f64 / ARCHIVE_BYTES as f64);
        control.check()
    })?;
    let mut text = Vec::new();
    zip::ZipArchive::new(Cursor::new(archive))?
        .by_name("text8")?
        .take(TEXT_BYTES + 1)
        .read_to_end(&mut text)?;
    Ok(text)
}

#[cfg(test)]
mod tests {
    use std::{
        io::{BufRead, BufReader, Write},
        net::TcpListener,
    };

    use super::*;

    /// Answers one request with an archive of `text`, or the first half of one, then goes away.
    fn serve_once(text: &str, whole: bool) -> String {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        archive.start_file("text8", zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
        let body = archive.finish().unwrap().into_inner();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/text8.zip", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            drop(listener);
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
            stream.write_all(&body[..if whole { body.len() } else { body.len() / 2 }]).unwrap();
        });
        url
    }

    #[test]
    fn a_download_is_checked_cached_and_mended() {
        let text = "a stand in for the real corpus ".repeat(100);
        let hash = Corpus::from_text("", text.as_bytes()).unwrap().hash().to_owned();
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("new/text8");
        let load = |url: &str| cached_or_downloaded(&file, url, &hash, &crate::Unattended);

        let wrong = load(&serve_once(&text[1..], true)).unwrap_err().to_string();
        assert!(wrong.contains("wrong hash"), "{wrong}");
        assert!(load(&serve_once(&text, false)).is_err());
        assert!(!file.exists());

        let url = serve_once(&text, true);
        load(&url).unwrap();
        // The server has gone, so this comes from the cache.
        assert_eq!(load(&url).unwrap().hash(), hash);

        fs::write(&file, &text[..2000]).unwrap();
        let offline = load(&url).unwrap_err().to_string();
        assert!(offline.contains("--corpus FILE"), "{offline}");
        load(&serve_once(&text, true)).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
}

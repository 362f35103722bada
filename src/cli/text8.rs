//! Downloads text8 once, checks it, and keeps it in the user's cache.

use std::{
    env, fs,
    io::{Cursor, Read},
    path::{Path, PathBuf},
    time::Duration,
};

use super::{files, output};
use crate::{
    Error, Result,
    corpus::{Corpus, TEXT8_SHA256},
};

const URL: &str = "http://mattmahoney.net/dc/text8.zip";
const ARCHIVE_BYTES: u64 = 31_344_016;
const TEXT_BYTES: u64 = 100_000_000;

pub fn cache_folder() -> Result<PathBuf> {
    let folder = env::var_os("PHISCOPE_CACHE").map(PathBuf::from);
    let folder = folder.or_else(|| Some(dirs::cache_dir()?.join("phiscope")));
    folder.ok_or(Error::Failed("there is no cache folder: set PHISCOPE_CACHE".into()))
}

/// The corpus, and the file that holds it.
pub fn load() -> Result<(Corpus, PathBuf)> {
    let url = env::var("PHISCOPE_TEXT8_URL").unwrap_or(URL.into());
    let file = cache_folder()?.join("text8");
    Ok((cached_or_downloaded(&file, &url, TEXT8_SHA256)?, file))
}

fn cached_or_downloaded(file: &Path, url: &str, hash: &str) -> Result<Corpus> {
    let genuine =
        |bytes: &[u8]| Corpus::from_text("text8", bytes).ok().filter(|text| text.hash() == hash);
    if let Some(corpus) = fs::read(file).ok().and_then(|bytes| genuine(&bytes)) {
        return Ok(corpus);
    }
    let fail = |why: &dyn std::fmt::Display| {
        Error::Failed(format!(
            "text8 could not be downloaded from {url}: {why}. If you have a copy, unzip it and pass \
             it with --corpus FILE"
        ))
    };
    let bytes = download(url).map_err(|error| fail(&error))?;
    let corpus = genuine(&bytes).ok_or_else(|| fail(&"what came has the wrong hash"))?;
    // If the folder cannot be made, the write says so.
    drop(file.parent().map(fs::create_dir_all));
    files::write(file, &bytes)?;
    Ok(corpus)
}

fn download(url: &str) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let wait = Some(Duration::from_secs(20));
    let request = ureq::get(url)
        .config()
        .timeout_resolve(wait)
        .timeout_connect(wait)
        .timeout_recv_response(wait);
    let response = request.timeout_recv_body(Some(Duration::from_secs(3600))).build().call()?;
    let mut body = response.into_body().into_reader().take(2 * ARCHIVE_BYTES);

    let (mut archive, progress) = (Vec::new(), output::progress_bar());
    while body.by_ref().take(1 << 18).read_to_end(&mut archive)? > 0 {
        progress("downloading text8", archive.len() as f64 / ARCHIVE_BYTES as f64);
    }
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
        let load = |url: &str| cached_or_downloaded(&file, url, &hash);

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

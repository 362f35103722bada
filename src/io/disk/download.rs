//! A download that goes through the user's proxy, and gives up on a server that falls silent.

use std::{
    env,
    error::Error,
    io::{self, Read},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use ureq::{Proxy, http::Uri};

use crate::math::parallel::HEARTBEAT;

pub(super) type Failure = Box<dyn Error + Send + Sync>;

/// At most `limit` bytes. `watch` hears how many have come, and stops the download by failing.
pub(super) fn fetch(
    url: &str,
    limit: u64,
    patience: Duration,
    watch: impl Fn(usize) -> crate::Result<()>,
) -> Result<Vec<u8>, Failure> {
    let uri: Uri = url.parse()?;
    let request = ureq::get(&uri).config().proxy(proxy_for(&uri)?).build();
    // ureq can limit the time of a whole body but not of a silence in it, so a thread does the reading.
    let (sender, pieces) = mpsc::channel();
    let reading = thread::spawn(move || -> Result<(), Failure> {
        let mut body = request.call()?.into_body().into_reader().take(limit);
        let mut piece = [0; 1 << 16];
        while let count @ 1.. = body.read(&mut piece)? {
            sender.send(piece[..count].to_vec())?;
        }
        Ok(())
    });

    let (mut bytes, mut last_heard) = (Vec::new(), Instant::now());
    while last_heard.elapsed() < patience {
        watch(bytes.len())?;
        match pieces.recv_timeout(HEARTBEAT) {
            Ok(piece) => {
                bytes.extend(piece);
                last_heard = Instant::now();
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return reading.join().expect("reading does not panic").map(|()| bytes);
            }
        }
    }
    let silence = format!("nothing came for {} s", patience.as_secs());
    Err(io::Error::new(io::ErrorKind::TimedOut, silence).into())
}

/// As curl chooses: the proxy for the address's own scheme goes before `all_proxy`. Left to itself,
/// ureq takes `all_proxy` first.
fn proxy_for(uri: &Uri) -> Result<Option<Proxy>, Failure> {
    // Only a proxy that ureq has found itself knows `no_proxy`.
    if Proxy::try_from_env().is_some_and(|proxy| proxy.is_no_proxy(uri)) {
        return Ok(None);
    }
    let names = [uri.scheme_str().unwrap_or("http"), "all"].map(|scheme| format!("{scheme}_proxy"));
    let spellings = names.iter().flat_map(|name| [name.clone(), name.to_uppercase()]);
    let address = spellings.filter_map(|name| env::var(name).ok()).find(|text| !text.is_empty());
    Ok(address.as_deref().map(Proxy::new).transpose()?)
}

#[cfg(test)]
mod tests {
    use std::{io::Write, net::TcpListener};

    use super::*;

    #[test]
    fn a_server_that_falls_silent_is_given_up_on() {
        for said in ["", "HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nhalf"] {
            let server = TcpListener::bind("127.0.0.1:0").unwrap();
            let url = format!("http://{}/", server.local_addr().unwrap());
            let serving = thread::spawn(move || {
                let mut stream = server.accept().unwrap().0;
                stream.write_all(said.as_bytes()).map(|()| stream)
            });
            let failure = fetch(&url, 1000, Duration::from_secs(1), |_| Ok(())).unwrap_err();
            assert_eq!(failure.to_string(), "nothing came for 1 s");
            drop(serving.join());
        }
    }
}

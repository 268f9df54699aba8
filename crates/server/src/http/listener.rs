//! Accepting connections: how many, how slow they may be, and how they are closed.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tiltyard_game::json;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{Sleep, sleep, timeout};

use crate::error::{ApiError, Code};
use crate::rates::subscriber;
use crate::{Arena, limits, lock};

/// Thousands of agents reconnect at once after a restart.
const BACKLOG: u32 = 4096;
/// Open files that are not connections: the store, bots' pipes, and connections that are being refused.
const OTHER_FILES: u64 = 512;
const REFUSALS_AT_ONCE: usize = 64;
const LINGER: Duration = Duration::from_secs(2);

/// The other end of a request's connection.
#[derive(Clone, Copy)]
pub(crate) struct Peer(pub IpAddr);

pub(crate) fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.set_send_buffer_size(limits::SEND_BUFFER_BYTES)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Counts open connections, in all and by address.
pub(crate) struct Connections {
    most: usize,
    open: Mutex<Open>,
}

#[derive(Default)]
struct Open {
    all: usize,
    by_address: HashMap<IpAddr, usize>,
}

impl Connections {
    /// Raises the process's limit on open files as far as `wanted` connections need, or as far as it may.
    pub fn new(wanted: usize) -> Arc<Self> {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let needed = (wanted as u64).saturating_add(OTHER_FILES).min(maximum.unwrap_or(u64::MAX));
        // macOS reports no maximum, but refuses more than 10,240.
        let attempts = [needed, needed.min(10_240)].into_iter().filter(|&files| current.is_some_and(|now| now < files));
        attempts.into_iter().any(|files| setrlimit(Resource::Nofile, Rlimit { current: Some(files), maximum }).is_ok());
        let files = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
        let most = files.saturating_sub(OTHER_FILES).max(files / 2).min(wanted as u64) as usize;
        if most < wanted {
            tracing::warn!("this process may open {files} files, so it takes {most} connections; see `ulimit -Hn`");
        }
        Arc::new(Self { most, open: Mutex::default() })
    }

    pub fn count(&self) -> usize {
        lock(&self.open).all
    }

    fn admit(self: &Arc<Self>, address: IpAddr) -> Result<Admission, String> {
        let (is_local, address) = (address.is_loopback(), subscriber(address));
        let mut open = lock(&self.open);
        if open.all >= self.most {
            return Err(format!("the server is at its limit of {} connections", self.most));
        }
        let from_there = open.by_address.entry(address).or_default();
        if *from_there >= limits::CONNECTIONS_PER_ADDRESS && !is_local {
            return Err(format!("the limit is {} connections from one address", limits::CONNECTIONS_PER_ADDRESS));
        }
        *from_there += 1;
        open.all += 1;
        Ok(Admission { connections: self.clone(), address })
    }
}

struct Admission {
    connections: Arc<Connections>,
    address: IpAddr,
}

impl Drop for Admission {
    fn drop(&mut self) {
        let mut open = lock(&self.connections.open);
        open.all -= 1;
        if let Some(count @ 2..) = open.by_address.remove(&self.address) {
            open.by_address.insert(self.address, count - 1);
        }
    }
}

/// Serves `router` for as long as it is polled.
pub(crate) async fn accept(listener: TcpListener, arena: &Arc<Arena>, router: Router) {
    let refusals = Arc::new(Semaphore::new(REFUSALS_AT_ONCE));
    loop {
        let (stream, peer) = match listener.accept().await {
            Ok((stream, peer)) => (stream, peer.ip().to_canonical()),
            Err(error) => {
                tracing::warn!("cannot accept a connection: {error}");
                sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        match arena.connections.admit(peer) {
            Ok(admission) => {
                let _ = stream.set_nodelay(true);
                let connection = Connection { open: Some((stream, admission)), stalled: None };
                tokio::spawn(serve(arena.clone(), router.clone(), connection, Peer(peer)));
            }
            Err(reason) => {
                arena.metrics.connections_refused.add(1);
                if let Ok(permit) = refusals.clone().try_acquire_owned() {
                    tokio::spawn(refuse(stream, reason, permit));
                }
            }
        }
    }
}

async fn serve(arena: Arc<Arena>, router: Router, connection: Connection, peer: Peer) {
    let router = TowerToHyperService::new(router);
    let has_asked = &AtomicBool::new(false);
    let service = service_fn(move |mut request| {
        has_asked.store(true, Ordering::Relaxed);
        hyper::Request::extensions_mut(&mut request).insert(peer);
        router.call(request)
    });
    let mut serving = std::pin::pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(arena.settings.idle_time())
            .max_buf_size(limits::HEADER_BYTES)
            .serve_connection(TokioIo::new(connection), service)
            .with_upgrades()
    );
    let never_asks = async {
        sleep(limits::STALL).await;
        has_asked.load(Ordering::Relaxed)
    };
    // An error here is a client that went away or does not speak HTTP.
    tokio::select! {
        _ = serving.as_mut() => return,
        false = never_asks => return,
        () = arena.shutdown.cancelled() => serving.as_mut().graceful_shutdown(),
    }
    let _ = serving.await;
}

async fn refuse(mut stream: TcpStream, reason: String, permit: impl Send) {
    let body = json::to_string(&ApiError::new(Code::RateLimited, reason));
    let head =
        "HTTP/1.1 429 Too Many Requests\r\nconnection: close\r\nretry-after: 1\r\ncontent-type: application/json";
    // To a client that has yet to send its request, an answer is an error of another kind.
    let _ = timeout(LINGER, stream.peek(&mut [0])).await;
    if stream.write_all(format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes()).await.is_ok() {
        linger(stream, permit).await;
    }
}

/// Closing a socket with unread input resets it, and the client may then lose the refusal that it was just sent.
/// So the rest of its input is thrown away first, for a short time.
async fn linger(mut stream: TcpStream, _held_until_closed: impl Send) {
    let _ = stream.shutdown().await;
    let _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
}

/// A socket that counts against the limits for as long as it is open, even once it has become a WebSocket, and that
/// fails if the client stops reading.
pub(super) struct Connection {
    /// Taken only by `drop`.
    open: Option<(TcpStream, Admission)>,
    stalled: Option<Pin<Box<Sleep>>>,
}

impl Connection {
    fn stream(&mut self) -> Pin<&mut TcpStream> {
        Pin::new(&mut self.open.as_mut().expect("a connection is open until it is dropped").0)
    }
}

impl AsyncRead for Connection {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        self.stream().poll_read(context, buffer)
    }
}

impl AsyncWrite for Connection {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        if let Poll::Ready(written) = self.stream().poll_write(context, bytes) {
            self.stalled = None;
            return Poll::Ready(written);
        }
        let stalled = self.stalled.get_or_insert_with(|| Box::pin(sleep(limits::STALL)));
        stalled.as_mut().poll(context).map(|()| Err(io::ErrorKind::TimedOut.into()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.stream().poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.stream().poll_shutdown(context)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let (Some((stream, admission)), Ok(runtime)) = (self.open.take(), tokio::runtime::Handle::try_current()) {
            runtime.spawn(linger(stream, admission));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_address_cannot_take_every_connection() {
        let connections = Arc::new(Connections { most: 2 * limits::CONNECTIONS_PER_ADDRESS, open: Mutex::default() });
        let [greedy, other] = ["192.0.2.1", "192.0.2.2"].map(|address| address.parse().unwrap());
        let held: Vec<_> = std::iter::from_fn(|| connections.admit(greedy).ok()).collect();
        assert_eq!(held.len(), limits::CONNECTIONS_PER_ADDRESS);
        assert!(connections.admit(other).is_ok());
        drop(held);
        assert!(connections.count() == 0 && lock(&connections.open).by_address.is_empty());
    }
}

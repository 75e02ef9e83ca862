//! A TCP proxy on loopback that behaves like a train's Wi-Fi.

use std::{net::SocketAddr, time::Duration};

use tokio::{
    io::{self, AsyncReadExt, AsyncWriteExt},
    net::{
        TcpListener, TcpStream,
        tcp::{OwnedReadHalf, OwnedWriteHalf},
    },
    sync::{mpsc, watch},
    time::{Instant, sleep_until},
};
use wingbeat::socket::ServerUrl;

const ONE_WAY_MS: u64 = 250;
const JITTER_MS: u64 = 100;

pub struct Proxy {
    pub url: ServerUrl,
    stalled_until: watch::Sender<Instant>,
    cuts: watch::Sender<()>,
}

impl Proxy {
    pub async fn to(server: SocketAddr) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let proxy = Self {
            url: listener.local_addr().unwrap().to_string().parse().unwrap(),
            stalled_until: watch::Sender::new(Instant::now()),
            cuts: watch::Sender::new(()),
        };
        let (stall, cuts) = (proxy.stalled_until.subscribe(), proxy.cuts.clone());
        tokio::spawn(async move {
            while let Ok((near, _)) = listener.accept().await {
                let far = TcpStream::connect(server).await.unwrap();
                let [near, far] = [near, far].map(|stream| {
                    stream.set_nodelay(true).unwrap();
                    stream.into_split()
                });
                let (stall, mut cut) = (stall.clone(), cuts.subscribe());
                tokio::spawn(async move {
                    tokio::select! {
                        _ = delay(near.0, far.1, &stall) => {}
                        _ = delay(far.0, near.1, &stall) => {}
                        _ = cut.changed() => {}
                    }
                });
            }
        });
        proxy
    }

    pub fn stall(&self, time: Duration) {
        self.stalled_until.send_replace(Instant::now() + time);
    }

    /// Ends every connection, with all that is under way in it.
    pub fn cut(&self) {
        self.cuts.send_replace(());
    }
}

async fn delay(
    mut from: OwnedReadHalf,
    mut to: OwnedWriteHalf,
    stalled_until: &watch::Receiver<Instant>,
) -> io::Result<()> {
    let (post, mut under_way) = mpsc::channel(1024);
    let read = async move {
        let mut buffer = [0; 4096];
        while let length @ 1.. = from.read(&mut buffer).await? {
            let delay = Duration::from_millis(ONE_WAY_MS + rand::random_range(0..=JITTER_MS));
            let due = Instant::now().max(*stalled_until.borrow()) + delay;
            let _ = post.send((due, buffer[..length].to_vec())).await;
        }
        Ok(())
    };
    let write = async {
        while let Some((due, bytes)) = under_way.recv().await {
            sleep_until(due).await;
            to.write_all(&bytes).await?;
        }
        Ok(())
    };
    tokio::try_join!(read, write).map(drop)
}

//! The native WebSocket under [`Netplay`](crate::netplay::Netplay), for the desktop game and the swarm.

use std::{fmt, str::FromStr, time::Duration};

use futures_util::{FutureExt, SinkExt, StreamExt, future::BoxFuture};
use tokio::{net::TcpStream, time::timeout};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async_with_config,
    tungstenite::{self, Message, client::IntoClientRequest, protocol::WebSocketConfig},
};
use url::Url;
use wingbeat_shared::RoomCode;

use crate::netplay::{Action, SocketEvent};

const DEFAULT_PORT: u16 = 7878;
const WRITE_TIME: Duration = Duration::from_secs(5);

pub type Stream = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// A server's `http://` or `https://` address, ending in a slash.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ServerUrl {
    url: Url,
    /// A private server's, from the link's fragment. `Display` leaves it out.
    pub access_key: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("expected a server's address, such as http://192.168.1.20:7878")]
pub struct BadServerUrl;

impl ServerUrl {
    /// Reads a server's address or an invitation, as it is typed or pasted.
    pub fn with_code(typed: &str) -> Result<(Self, Option<RoomCode>), BadServerUrl> {
        let typed = typed.trim();
        let (scheme, rest) = typed.split_once("://").unwrap_or(("", typed));
        let web = match scheme.to_ascii_lowercase().as_str() {
            "" | "http" | "ws" => "http",
            "https" | "wss" => "https",
            _ => return Err(BadServerUrl),
        };
        let mut url = Url::parse(&format!("{web}://{rest}")).map_err(|_| BadServerUrl)?;
        let authority = rest.split(['/', '#']).next().unwrap_or(rest);
        if scheme.is_empty() && url.port().is_none() && !authority.ends_with(":80") {
            url.set_port(Some(DEFAULT_PORT))
                .map_err(|()| BadServerUrl)?;
        }
        let path = url.path().trim_end_matches('/');
        let invitation = path
            .rsplit_once("/r/")
            .and_then(|(root, code)| Some((root, code.parse().ok()?)));
        let (root, code) = invitation.map_or((path, None), |(root, code)| (root, Some(code)));
        url.set_path(&format!("{root}/"));
        url.set_query(None);
        let key = url.fragment().and_then(|it| it.strip_prefix("key="));
        let access_key = key.map(String::from);
        url.set_fragment(None);
        Ok((Self { url, access_key }, code))
    }

    pub async fn connect(&self, room: Option<RoomCode>) -> tungstenite::Result<Stream> {
        let root = self.url.as_str().replacen("http", "ws", 1);
        let room = room.map(|code| format!("/{code}")).unwrap_or_default();
        let mut request = format!("{root}ws{room}").into_client_request()?;
        // As a browser does, so that invitations name the address that this player came by.
        let origin = self.url.origin().ascii_serialization().parse()?;
        request.headers_mut().insert("origin", origin);
        if let Some(key) = &self.access_key {
            let bearer = format!("Bearer {key}").parse()?;
            request.headers_mut().insert("authorization", bearer);
        }
        let config = WebSocketConfig::default().read_buffer_size(1024);
        Ok(connect_async_with_config(request, Some(config), true)
            .await?
            .0)
    }
}

impl FromStr for ServerUrl {
    type Err = BadServerUrl;

    fn from_str(typed: &str) -> Result<Self, BadServerUrl> {
        Ok(Self::with_code(typed)?.0)
    }
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.url.as_str().trim_end_matches('/'))
    }
}

pub struct Socket {
    server: ServerUrl,
    state: State,
    /// Why the last connection could not be made.
    pub last_error: Option<tungstenite::Error>,
}

enum State {
    Idle,
    Connecting(BoxFuture<'static, tungstenite::Result<Stream>>),
    Open(Box<Stream>),
    /// A write failed, and [`Socket::next`] has yet to say so.
    Broken,
}

impl Socket {
    pub fn new(server: ServerUrl) -> Self {
        Self {
            server,
            state: State::Idle,
            last_error: None,
        }
    }

    pub async fn perform(&mut self, action: Action) {
        match (action, &mut self.state) {
            (Action::Send(bytes), State::Open(stream)) => {
                if !matches!(
                    timeout(WRITE_TIME, stream.send(Message::binary(bytes))).await,
                    Ok(Ok(()))
                ) {
                    self.state = State::Broken;
                }
            }
            (Action::Send(_), _) => {}
            (Action::Disconnect, _) => self.replace(State::Idle),
            (Action::Connect(room), _) => {
                let server = self.server.clone();
                self.replace(State::Connecting(
                    async move { server.connect(room).await }.boxed(),
                ));
            }
        }
    }

    /// Safe to cancel.
    pub async fn next(&mut self) -> SocketEvent {
        loop {
            match &mut self.state {
                State::Idle => std::future::pending().await,
                State::Broken => break,
                State::Connecting(connecting) => match connecting.await {
                    Ok(stream) => {
                        self.state = State::Open(Box::new(stream));
                        return SocketEvent::Opened;
                    }
                    Err(error) => {
                        self.last_error = Some(error);
                        break;
                    }
                },
                State::Open(stream) => match stream.next().await {
                    Some(Ok(Message::Binary(bytes))) => return SocketEvent::Received(bytes.into()),
                    Some(Ok(_)) => {}
                    Some(Err(_)) | None => break,
                },
            }
        }
        self.state = State::Idle;
        SocketEvent::Closed
    }

    /// An open socket is closed politely, so that its last message is not lost in a reset.
    fn replace(&mut self, state: State) {
        if let State::Open(mut stream) = std::mem::replace(&mut self.state, state) {
            tokio::spawn(timeout(WRITE_TIME, async move {
                let _ = stream.send(Message::Close(None)).await;
                while let Some(Ok(_)) = stream.next().await {}
            }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_or_an_invitation_is_understood_as_people_type_it() {
        for (typed, server, code) in [
            ("localhost", "http://localhost:7878", None),
            (" 192.168.1.20:9000/ ", "http://192.168.1.20:9000", None),
            ("HTTPS://Example.org/", "https://example.org", None),
            ("wss://example.org/game", "https://example.org/game", None),
            (
                "http://[::1]:7878/r/kt7mwc/",
                "http://[::1]:7878",
                Some("KT7MWC"),
            ),
            (
                "https://example.org/game/r/KT7MWC?x#y",
                "https://example.org/game",
                Some("KT7MWC"),
            ),
        ] {
            let (read, read_code) = ServerUrl::with_code(typed).unwrap();
            assert_eq!(read.to_string(), server);
            assert_eq!(read_code.map(String::from).as_deref(), code);
        }
        assert!("ftp://example.org".parse::<ServerUrl>().is_err());
        assert!("".parse::<ServerUrl>().is_err());
    }
}

//! A client that says whatever a test tells it to.

use std::net::{Ipv4Addr, SocketAddr};

use futures_util::{SinkExt, StreamExt};
use tokio::{
    net::{TcpSocket, TcpStream},
    time::timeout,
};
use tokio_tungstenite::{WebSocketStream, client_async, tungstenite::Message};
use wingbeat_shared::{
    Millis, RoomCode, Token,
    board::Player,
    wire::{ClientMessage, Command, Hello, PROTOCOL_VERSION, Refusal, ServerMessage},
};

use crate::harness::{PATIENCE, TestServer};

/// The way to a server from one loopback address.
#[derive(Clone, Copy)]
pub struct Door {
    pub to: SocketAddr,
    pub from: Ipv4Addr,
}

pub fn hello(token: Option<&Token>) -> Hello {
    Hello {
        version: PROTOCOL_VERSION,
        token: token.cloned(),
        ..Hello::default()
    }
}

impl Door {
    pub fn of(server: &TestServer) -> Self {
        let address = server.url.to_string().replace("http://", "");
        Self {
            to: address.parse().unwrap(),
            from: Ipv4Addr::LOCALHOST,
        }
    }

    pub async fn tcp(self) -> TcpStream {
        let socket = TcpSocket::new_v4().unwrap();
        // Small, so that a client which stops reading is soon felt.
        socket.set_recv_buffer_size(32 * 1024).unwrap();
        socket.bind((self.from, 0).into()).unwrap();
        let stream = socket.connect(self.to).await.unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    pub async fn socket(self, room: Option<RoomCode>) -> Raw {
        let room = room.map(|code| format!("/{code}")).unwrap_or_default();
        let url = format!("ws://{}/ws{room}", self.to);
        Raw(client_async(url, self.tcp().await).await.unwrap().0)
    }

    /// Signs in or up, and enters the room if there is one.
    pub async fn enter(self, room: Option<RoomCode>, hello: Hello) -> Result<Guest, Refusal> {
        let mut raw = self.socket(room).await;
        let known = hello.token.clone();
        raw.send(ClientMessage::Hello(hello)).await;
        let ServerMessage::Welcome { player, token, .. } = raw.next().await? else {
            panic!("a welcome comes first");
        };
        if room.is_some() {
            assert!(matches!(raw.next().await?, ServerMessage::Joined { .. }));
        }
        let token = token.or(known).unwrap();
        Ok(Guest { raw, player, token })
    }

    pub async fn guest(self, room: Option<RoomCode>) -> Guest {
        self.enter(room, hello(None)).await.unwrap()
    }
}

pub struct Guest {
    pub raw: Raw,
    pub player: Player,
    pub token: Token,
}

pub struct Raw(pub WebSocketStream<TcpStream>);

impl Raw {
    /// A server that has already closed the socket says why in [`Self::next`].
    pub async fn send_frame(&mut self, frame: impl Into<Message>) {
        let _ = timeout(PATIENCE, self.0.send(frame.into())).await.unwrap();
    }

    pub async fn send(&mut self, message: ClientMessage) {
        self.send_frame(message.encode()).await;
    }

    pub async fn command(&mut self, command: Command) {
        self.send(ClientMessage::Room(command)).await;
    }

    /// The next message, or the reason for which the server closed the socket.
    pub async fn next(&mut self) -> Result<ServerMessage, Refusal> {
        loop {
            let frame = timeout(PATIENCE, self.0.next()).await.unwrap();
            if let Message::Binary(bytes) = frame.expect("a reason comes first").unwrap() {
                return match ServerMessage::decode(&bytes).unwrap() {
                    ServerMessage::Closed(refused) => Err(refused.reason),
                    message => Ok(message),
                };
            }
        }
    }

    /// Skips messages until `pick` takes one.
    pub async fn find<T>(&mut self, pick: impl Fn(ServerMessage) -> Option<T>) -> T {
        loop {
            if let Some(found) = pick(self.next().await.unwrap()) {
                return found;
            }
        }
    }

    pub async fn closed(&mut self) -> Refusal {
        loop {
            if let Err(why) = self.next().await {
                return why;
            }
        }
    }

    pub async fn refused(&mut self) -> Refusal {
        self.find(|message| match message {
            ServerMessage::Refused(refused) => Some(refused.reason),
            _ => None,
        })
        .await
    }

    /// The server's clock, once it has dealt with all that was sent before.
    pub async fn ping(&mut self) -> Millis {
        self.send(ClientMessage::Ping(Millis(0))).await;
        self.find(|message| match message {
            ServerMessage::Pong(_, now) => Some(now),
            _ => None,
        })
        .await
    }

    pub async fn ask_for_room(&mut self, how: ClientMessage) -> Result<RoomCode, Refusal> {
        self.send(how).await;
        match self.next().await? {
            ServerMessage::GoTo(code) => Ok(code),
            ServerMessage::Refused(refused) => Err(refused.reason),
            other => panic!("{other:?}"),
        }
    }
}

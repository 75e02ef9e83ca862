//! Real sockets that are slow, break, fall silent or are not read.

use std::time::Duration;

use futures_util::StreamExt;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;
use wingbeat::{netplay::Notice, socket::Socket};
use wingbeat_server::limits;
use wingbeat_shared::{
    Mode, PlayerId,
    wire::{Command, Refusal, ServerMessage},
};

use crate::{
    harness::{PATIENCE, TestServer, until},
    proxy::Proxy,
    raw::{Door, hello},
    scene::{is_saved, race_unharmed},
};

#[tokio::test]
async fn through_a_proxy_that_delays_stalls_and_cuts_a_player_flies_the_same_race_as_the_host() {
    let server = TestServer::start(&[]).await;
    let proxy = Proxy::to(Door::of(&server).to).await;
    let mut home = server.host("Home", Mode::Survival, Some(14)).await;
    let mut train = server.player("Train", home.netplay.code(), Some(14));
    train.socket = Socket::new(proxy.url.clone());
    until([&mut home, &mut train], |it| it.room().is_some()).await;

    let home = race_unharmed(home);
    let mishaps = async {
        for stalls in [true, false, true] {
            sleep(Duration::from_secs(6)).await;
            match stalls {
                true => proxy.stall(Duration::from_secs(2)),
                false => proxy.cut(),
            }
        }
    };
    tokio::join!(until([&mut train], is_saved), mishaps);

    let results = home.await.unwrap();
    assert_eq!(results.standings[0].outcome, results.standings[1].outcome);
    assert_eq!(train.netplay.race().unwrap().results, Some(results));
    let notices: Vec<_> = std::iter::from_fn(|| train.netplay.poll_notice()).collect();
    use Notice::{Confirmed, Identified};
    let one_reconnection = matches!(notices[..], [Identified(_), Identified(_), Confirmed(_)]);
    assert!(one_reconnection, "{notices:?}");
}

fn is_away(player: PlayerId) -> impl Fn(ServerMessage) -> Option<()> {
    move |message| {
        matches!(message, ServerMessage::Member(it) if it.profile.id == player && it.away)
            .then_some(())
    }
}

#[tokio::test]
async fn a_client_that_stops_reading_is_dropped_while_its_room_races_on_and_can_come_back() {
    let server = TestServer::start(&[]).await;
    let host = server.host("Ada", Mode::Survival, Some(15)).await;
    let (door, code) = (Door::of(&server), host.netplay.code());
    let deaf = door.guest(code).await;
    let honest = race_unharmed(host);

    // About two megabytes for every member, which is more than all the buffers on the way.
    for _ in 0..80 {
        let mut chatterer = door.guest(code).await.raw;
        for turn in 0..250 {
            chatterer.command(Command::Ready(turn % 2 == 0)).await;
        }
        chatterer.command(Command::Leave).await;
        assert_eq!(chatterer.closed().await, Refusal::Left);
    }
    let mut witness = door.guest(code).await.raw;
    let dropped = timeout(limits::SILENCE / 2, witness.find(is_away(deaf.player.id)));
    dropped
        .await
        .expect("it is dropped sooner than for its silence");

    let mut again = hello(Some(&deaf.token));
    again.seat.resume = true;
    let mut back = door.enter(code, again).await.unwrap().raw;
    let results = ServerMessage::Results(honest.await.unwrap());
    back.find(|message| (message == results).then_some(()))
        .await;
}

#[tokio::test]
async fn heartbeats_keep_a_quiet_socket_open_and_find_one_that_has_died() {
    let server = TestServer::start(&[]).await;
    let door = Door::of(&server);
    let (mut dead, mut quiet) = (door.guest(None).await.raw, door.guest(None).await.raw);
    // Reading is all that it takes to answer a heartbeat.
    let past_the_limit = limits::SILENCE.as_secs() / limits::HEARTBEAT.as_secs() + 1;
    for _ in 0..past_the_limit {
        let frame = timeout(PATIENCE, quiet.0.next()).await.unwrap();
        assert!(matches!(frame, Some(Ok(Message::Ping(_)))), "{frame:?}");
    }
    quiet.ping().await;
    assert_eq!(dead.closed().await, Refusal::TimedOut);
}

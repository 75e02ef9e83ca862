//! Ten times each limit, on a server with little memory, while another room races.

use std::{net::Ipv4Addr, time::Duration};

use reqwest::StatusCode;
use tokio::{sync::oneshot, time::sleep};
use wingbeat_server::limits;
use wingbeat_shared::{
    Mode,
    wire::{ClientMessage, MAX_BIRDS, Refusal},
};

use crate::{
    floods::{self, holds, repeat, status_of},
    harness::TestServer,
    raw::{Door, hello},
    scene::race_unharmed_until,
    server_after,
};

const TIMES: usize = 10;
/// Thread stacks count against the cap, so their number must not depend on the machine.
const MEMORY_CAP: &str = "ulimit -d 131072; export TOKIO_WORKER_THREADS=2";
const COUNTDOWN: Duration = Duration::from_secs(4);
const HEALTH: &str = "GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n";

/// An honest player flies a survival race for as long as the flood lasts.
async fn under_flood(server: &TestServer, flood: impl Future<Output = ()>) {
    let host = server.host("Ada", Mode::Survival, None).await;
    let (flood_over, told) = oneshot::channel();
    let honest = race_unharmed_until(host, told);
    sleep(COUNTDOWN).await;
    flood.await;
    flood_over.send(()).unwrap();
    honest.await.unwrap();
    let status = format!("/proc/{}/status", server.process.id().unwrap());
    let status = std::fs::read_to_string(status).unwrap();
    println!(
        "{}",
        status.lines().find(|it| it.starts_with("VmHWM")).unwrap()
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn ten_times_each_limit_on_an_address_is_refused_while_another_room_races() {
    rlimit::increase_nofile_limit(4096).unwrap();
    let server = server_after(MEMORY_CAP, &[]).await;
    let from = |last| Door {
        from: Ipv4Addr::new(127, 0, 0, last),
        ..Door::of(&server)
    };
    under_flood(&server, async {
        tokio::join!(
            floods::message_size(from(2), TIMES),
            floods::message_rate(from(3), TIMES),
            floods::name_length(from(4), TIMES),
            floods::sockets(from(5), TIMES),
            floods::sign_ups(from(6), TIMES),
            floods::renames(from(7), TIMES),
            floods::new_rooms(from(8), TIMES),
            floods::wrong_codes(from(9), TIMES),
            floods::body_size(from(10), TIMES),
            floods::requests(from(11), TIMES),
            header_size(from(12)),
        );
        connections(from(13)).await;
    })
    .await;
}

async fn header_size(door: Door) {
    let padding = "x".repeat(limits::HEADER_BYTES * TIMES);
    let request = format!("GET / HTTP/1.1\r\nHost: x\r\nPadding: {padding}\r\n\r\n");
    assert_eq!(status_of(&mut door.tcp().await, &request).await, 431);
}

async fn connections(door: Door) {
    let connect = async || {
        let mut stream = door.tcp().await;
        match status_of(&mut stream, HEALTH).await {
            StatusCode::OK => Ok(stream),
            other => Err(other),
        }
    };
    let allowed = limits::CONNECTIONS_PER_ADDRESS;
    let answers = repeat(allowed * TIMES, connect).await;
    holds(&answers, allowed, &[StatusCode::TOO_MANY_REQUESTS]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn ten_times_the_rooms_birds_and_sockets_of_a_whole_server_are_refused_while_a_room_races() {
    // So few files leave room for 392 sockets.
    let setup = format!("{MEMORY_CAP}; ulimit -n 512");
    let server = server_after(&setup, &["--no-rate-limits"]).await;
    let door = Door::of(&server);
    under_flood(&server, async {
        let mut first = door.guest(None).await;
        let code = first.raw.ask_for_room(ClientMessage::Create).await.ok();
        let join = async || door.enter(code, hello(None)).await;
        let birds = repeat(MAX_BIRDS * TIMES, join).await;
        holds(&birds, MAX_BIRDS, &[Refusal::RoomFull]);

        let sign_in = async || door.enter(None, hello(Some(&first.token))).await;
        let create_250 = async || {
            let mut raw = sign_in().await.unwrap().raw;
            repeat(250, async || raw.ask_for_room(ClientMessage::Create).await).await
        };
        let rooms = repeat(limits::ROOMS * TIMES / 250, create_250).await;
        holds(&rooms.concat(), limits::ROOMS - 2, &[Refusal::ServerFull]);

        holds(
            &repeat(392 * TIMES, sign_in).await,
            250,
            &[Refusal::ServerFull],
        );
    })
    .await;
}

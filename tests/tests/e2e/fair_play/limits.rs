//! Each limit refuses with a reason, and sits above real use.

use futures_util::future::join_all;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    time::timeout,
};
use wingbeat::netplay::{Netplay, Status};
use wingbeat_shared::{Mode, RoomCode, wire::Refusal};
use wingbeat_tests::player::now;

use super::{
    floods::{self, sign_up_request, status_of},
    raw::{Door, hello},
};
use crate::harness::{PATIENCE, TestServer, until};

async fn flood(limit: impl AsyncFnOnce(Door, usize)) {
    let server = TestServer::start(&[]).await;
    limit(Door::of(&server), 2).await;
}

#[tokio::test]
async fn a_message_that_is_too_large_closes_its_socket() {
    flood(floods::message_size).await;
}

#[tokio::test]
async fn a_flood_of_messages_closes_its_socket() {
    flood(floods::message_rate).await;
}

#[tokio::test]
async fn a_name_that_is_too_long_is_refused() {
    flood(floods::name_length).await;
}

#[tokio::test]
async fn one_address_gets_only_so_many_sockets() {
    rlimit::increase_nofile_limit(1024).unwrap();
    flood(floods::sockets).await;
}

#[tokio::test]
async fn one_address_signs_up_only_so_many_players() {
    flood(floods::sign_ups).await;
}

#[tokio::test]
async fn one_address_renames_only_so_often() {
    flood(floods::renames).await;
}

#[tokio::test]
async fn one_address_makes_only_so_many_rooms() {
    flood(floods::new_rooms).await;
}

#[tokio::test]
async fn one_address_gets_only_so_many_guesses_and_then_learns_nothing_from_a_right_code() {
    let server = TestServer::start(&[]).await;
    let host = server.host("Ada", Mode::Sprint, None).await;
    let door = Door::of(&server);
    floods::wrong_codes(door, 2).await;
    // Now and then another guess falls due between the two.
    let wrong_then_right = async || {
        let _ = door.enter("AAAAAA".parse().ok(), hello(None)).await;
        door.enter(host.netplay.code(), hello(None)).await.err()
    };
    let answers = floods::repeat(5, wrong_then_right).await;
    assert!(answers.contains(&Some(Refusal::TooManyWrongCodes)));
}

#[tokio::test]
async fn one_address_makes_only_so_many_requests() {
    flood(floods::requests).await;
}

#[tokio::test]
async fn a_request_body_that_is_too_large_is_refused() {
    flood(floods::body_size).await;
}

#[tokio::test]
async fn a_client_that_dawdles_over_its_headers_its_body_its_hello_or_its_answers_is_sent_away() {
    let server = TestServer::start(&[]).await;
    let door = Door::of(&server);
    let headers = async {
        let mut stream = door.tcp().await;
        stream.write_all(b"GET / HTTP/1.1\r\n").await.unwrap();
        let mut answer = String::new();
        let ended = timeout(PATIENCE, stream.read_to_string(&mut answer)).await;
        ended.is_ok()
    };
    let body = async { status_of(&mut door.tcp().await, &sign_up_request(20, "{")).await };
    let hello = async { door.socket(None).await.closed().await };
    let answers = async {
        let (mut stream, request) = (
            door.tcp().await,
            b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n",
        );
        let ask_and_never_read = async { while stream.write_all(request).await.is_ok() {} };
        timeout(PATIENCE, ask_and_never_read).await.unwrap();
    };
    let (closed, status, reason, ()) = tokio::join!(headers, body, hello, answers);
    assert_eq!(
        (closed, status.as_u16(), reason),
        (true, 408, Refusal::TimedOut)
    );
}

fn has_no_such_room(netplay: &Netplay) -> bool {
    matches!(netplay.status(now()), Status::Stopped(why) if why.reason == Refusal::NoSuchRoom)
}

#[tokio::test]
async fn a_class_of_100_behind_one_address_all_get_in_at_once_and_then_the_room_is_full() {
    rlimit::increase_nofile_limit(1024).unwrap();
    let server = &TestServer::start(&[]).await;
    let mut teacher = server.host("Teacher", Mode::Sprint, None).await;
    let code = teacher.netplay.code().unwrap();
    let typo: RoomCode = "AAAAAA".parse().unwrap();
    let pupils = (1..100).map(async |number| {
        let mut pupil = server.player(&format!("Pupil {number}"), None, None);
        until([&mut pupil], |netplay| netplay.player().is_some()).await;
        for _ in 0..number % 3 {
            pupil.netplay.join(now(), typo, false);
            until([&mut pupil], has_no_such_room).await;
        }
        pupil.netplay.join(now(), code, false);
        until([&mut pupil], |netplay| netplay.room().is_some()).await;
        pupil
    });
    let all_in = |netplay: &Netplay| netplay.room().unwrap().members.len() == 100;
    let _class = tokio::join!(join_all(pupils), until([&mut teacher], all_in));
    let one_more = Door::of(server).enter(Some(code), hello(None)).await;
    assert_eq!(one_more.err(), Some(Refusal::RoomFull));
}
